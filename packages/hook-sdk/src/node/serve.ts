import type { Hooks } from "../hooks.ts";
import { emptyOutcome, type Outcome, withFault } from "../outcome.ts";
import { type CommandOutput, toCommandOutput } from "../protocol/command.ts";
import { toEntries } from "../protocol/entries.ts";
import { paragraphs } from "../protocol/output.ts";
import { describeError } from "../values.ts";
import { type Containment, contain } from "./contain.ts";
import { nodeHost } from "./host.ts";
import { releaseShellAtExit } from "./release.ts";
import { isAbandoned, readStdin, writeAll } from "./stdio.ts";

let served: Hooks | undefined;

/**
 * Runs the hooks as a command: reads one event from stdin, and answers it on stdout.
 * From here on, whatever else is printed goes to stderr.
 */
export async function serve(hooks: Hooks): Promise<void> {
  if (!Array.isArray(hooks?.routes)) throw new TypeError("serve() takes what createHooks() returns.");
  if (served === hooks) return;
  if (served) {
    writeAll(2, "serve() takes one set of hooks for each process. Join them with mount().\n");
    process.exitCode ||= 1;
    return;
  }
  served = hooks;

  const { stdout, stderr, exitCode } = process.argv.includes("--describe")
    ? { stdout: `\n${JSON.stringify(toEntries(hooks.routes))}\n`, stderr: "", exitCode: 0 }
    : await respond(hooks, process.argv.find((word) => word.startsWith("--lane="))?.slice("--lane=".length));
  writeAll(1, stdout);
  writeAll(2, stderr && `${stderr}\n`);
  process.exitCode = exitCode || process.exitCode;
  setImmediate(leave);
}

/** The host waits for the process: for milliseconds while Node tidies up, and in vain if a handle stays open. */
function leave(): void {
  releaseShellAtExit();
  if (process.getActiveResourcesInfo().every((resource) => resource === "Immediate")) process.exit();
  setTimeout(() => process.exit(), 1000).unref();
}

async function respond(hooks: Hooks, lane = ""): Promise<CommandOutput> {
  const containment = contain();
  // A host that is killed cannot end its hooks as it otherwise does.
  setInterval(() => isAbandoned() && process.kill(process.pid, "SIGTERM"), 1000).unref();
  const handled = await handleStdin(hooks, lane);
  const outcome = containment.faults.reduce(withFault, handled);
  containment.release();
  return safeguard(toCommandOutput(outcome, lane || "wait"), outcome, containment);
}

async function handleStdin(hooks: Hooks, lane: string): Promise<Outcome> {
  let input: unknown;
  try {
    const text = readStdin();
    if (!text)
      return withFault(emptyOutcome(""), "No hook ran, because stdin was empty. It should hold one JSON event.");
    input = JSON.parse(text);
  } catch (error) {
    return withFault(emptyOutcome(""), `No hook ran, because stdin is not valid JSON: ${describeError(error)}`);
  }
  return hooks.handle(input, { lane: lane || undefined, host: nodeHost(input) });
}

/** The host silently ignores JSON that follows a stray line, but it still obeys exit code 2. */
function safeguard(output: CommandOutput, { decision, reasons }: Outcome, containment: Containment): CommandOutput {
  const state = containment.stdout();
  if (state === "clean" || !output.stdout) return output;
  if (decision === "deny" || (state === "spoilt" && (decision === "ask" || decision === "keepGoing"))) {
    return { ...output, stderr: paragraphs(...reasons, output.stderr), exitCode: 2 };
  }
  if (state === "unsure") return output;
  const stderr = "The hook printed to stdout before serve(), which spoils its answer. Use console.error there.";
  return { ...output, stderr, exitCode: 1 };
}
