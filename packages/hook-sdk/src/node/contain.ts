import { builtin, fs } from "../builtin.ts";
import { describeError } from "../values.ts";
import { divertStdout } from "./divert.ts";

export interface Containment {
  /** Errors that no handler's own failure accounts for. */
  faults: string[];
  /** Whether something other than the answer is, or may be, on stdout. */
  stdout(): "clean" | "unsure" | "spoilt";
  release(): void;
}

/** Keeps handlers from printing over the answer, and from ending the process before it is given. */
export function contain(): Containment {
  // Making `process.stdout` takes milliseconds, so it is only looked at if somebody may have made it already.
  const stream = hasLoaded("net") && process.stdout.fd === 1 ? process.stdout : undefined;
  const printed = Boolean(stream?.bytesWritten);
  if (stream) stream.write = process.stderr.write.bind(process.stderr);
  divertStdout();
  divertDescriptor();

  const faults: string[] = [];
  let report = (fault: string): unknown => faults.push(fault);
  process.on("uncaughtException", (error) => report(`A hook left an error unhandled: ${describeError(error)}`));
  const { exit } = process;
  process.exit = (code) => {
    throw new Error(`it called process.exit(${code ?? ""}); return an answer instead`);
  };

  return {
    faults,
    stdout: () => (printed || (hasPreload() && doesPreloadPrint()) ? "spoilt" : mayBeWritten() ? "unsure" : "clean"),
    release() {
      process.exit = exit;
      // The answer is out by now, and a failing exit code would only put it in doubt.
      report = (fault) => console.error(fault);
    },
  };
}

/** A child process can inherit the real stdout, and other runtimes have their own ways to write to it. */
const mayBeWritten = () =>
  hasLoaded("child_process") || hasPreload() || Boolean(process.versions.bun ?? process.versions.deno);

const hasPreload = () => /(?:^|[\s"])(?:-r|--require|--import|--[\w-]*loader)\b/.test(process.env.NODE_OPTIONS ?? "");

/** A preloaded module has run before any code here could watch it, so it is tried again by itself. */
const doesPreloadPrint = () =>
  builtin("node:child_process").spawnSync(process.execPath, ["-e", ""], { timeout: 5000 }).stdout?.length > 0;

/** Fast loggers skip the stream and write to the descriptor. */
function divertDescriptor(): void {
  const apply: ProxyHandler<object>["apply"] = (write, self, [fd, ...rest]) =>
    Reflect.apply(write as typeof fs.write, self, [fd === 1 ? 2 : fd, ...rest]);
  Object.assign(fs, { write: new Proxy(fs.write, { apply }), writeSync: new Proxy(fs.writeSync, { apply }) });
  // That module is loaded by `import "node:fs"`, whose bindings are copies.
  if (hasLoaded("internal/fs/streams")) process.getBuiltinModule?.("node:module").syncBuiltinESMExports();
}

const hasLoaded = (name: string): boolean =>
  (process as { moduleLoadList?: string[] }).moduleLoadList?.includes(`NativeModule ${name}`) ?? true;
