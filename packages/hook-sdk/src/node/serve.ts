import { fs } from "../builtin.ts";
import type { Host } from "../context.ts";
import type { Hooks } from "../hooks.ts";
import { receive } from "../hosts/receive.ts";
import { emptyOutcome, type Outcome, withFault } from "../outcome.ts";
import type { CommandOutput } from "../protocol/command.ts";
import { toEntries } from "../protocol/entries.ts";
import { paragraphs } from "../protocol/output.ts";
import { describeError } from "../values.ts";
import { type Containment, contain } from "./contain.ts";
import { nodeHost } from "./host.ts";
import { refuseOldNode } from "./old-node.ts";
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

  refuseOldNode(fs, "A hook");
  const { stdout, stderr, exitCode } = process.argv.includes("--describe")
    ? asLine(toEntries(hooks.routes, option("host")))
    : await respond(hooks);
  writeAll(1, stdout);
  writeAll(2, stderr && `${stderr}\n`);
  process.exitCode = exitCode || process.exitCode;
  setImmediate(leave);
}

/** For the build or the mod, which pick this line out of whatever else was printed. */
const asLine = (value: object): CommandOutput => ({ stdout: `\n${JSON.stringify(value)}\n`, stderr: "", exitCode: 0 });

const option = (name: string) => process.argv.find((word) => word.startsWith(`--${name}=`))?.slice(name.length + 3);

/** The host waits for the process: for milliseconds while Node tidies up, and in vain if a handle stays open. */
function leave(): void {
  if (process.getActiveResourcesInfo().every((resource) => resource === "Immediate")) process.exit();
  setTimeout(() => process.exit(), 1000).unref();
}

async function respond(hooks: Hooks): Promise<CommandOutput> {
  const containment = contain();
  // A host that is killed cannot end its hooks as it otherwise does.
  setInterval(() => isAbandoned() && process.kill(process.pid, "SIGTERM"), 1000).unref();
  const { parsed, fault } = parseStdin();
  const handle = async (input: unknown, host: Partial<Host>, lane?: string) => {
    const handled = fault
      ? withFault(emptyOutcome(""), fault)
      : await hooks.handle(input, { lane, host: { ...nodeHost(input), ...host } });
    containment.release();
    return containment.faults.reduce(withFault, handled);
  };

  if (process.argv.includes("--for-mod")) {
    const { input, can } = Object(parsed);
    return asLine({ outcome: await handle(input, { can, forMod: true }, "wait") });
  }
  const event = receive(parsed, process.env, option("host"));
  const { outcome, output } = event.answer(await handle(event.input, event.host, option("lane")), option("lane"));
  return safeguard(output, outcome, containment);
}

function parseStdin(): { parsed?: unknown; fault?: string } {
  try {
    const text = readStdin();
    if (!text) return { fault: "No hook ran, because stdin was empty. It should contain one JSON event." };
    return { parsed: JSON.parse(text) };
  } catch (error) {
    return { fault: `No hook ran, because stdin is not valid JSON: ${describeError(error)}` };
  }
}

const SPOILT =
  "Something printed to stdout before serve(), such as a module that NODE_OPTIONS preloads, and that spoils a hook's " +
  "answer. Have it print with console.error.";

/** The host silently ignores JSON beside a stray line, but it still obeys exit code 2. */
function safeguard(output: CommandOutput, outcome: Outcome, containment: Containment): CommandOutput {
  const { event, decision, reasons, context, messages } = outcome;
  const state = output.stdout ? containment.stdout() : "clean";
  if (state === "clean" || (state === "unsure" && decision !== "deny")) return output;
  if (decision === "deny" || decision === "ask" || decision === "keepGoing") {
    return { ...output, stderr: paragraphs(...reasons, ...context, output.stderr), exitCode: 2 };
  }
  // Here the host gives the model whatever is printed, and after a call it gives it stderr.
  if (context.length > 0 && (event === "UserPromptSubmit" || event === "SessionStart")) {
    return { stdout: paragraphs(...context), stderr: SPOILT, exitCode: 0 };
  }
  if (context.length > 0 && event.startsWith("PostToolUse")) {
    return { ...output, stderr: paragraphs(...context, SPOILT), exitCode: 2 };
  }
  return { ...output, stderr: paragraphs(...messages, SPOILT), exitCode: 1 };
}
