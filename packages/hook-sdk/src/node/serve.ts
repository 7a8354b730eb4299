import { describeError } from "../dispatch.ts";
import type { Hooks } from "../hooks.ts";
import { emptyOutcome, type Outcome, withFault } from "../outcome.ts";
import { toCommandOutput } from "../protocol/command.ts";
import { toEntries } from "../protocol/entries.ts";
import { nodeHost } from "./host.ts";
import { readStdin, writeAll } from "./stdio.ts";

/** Runs the hooks as a command: reads one event from stdin, and answers it on stdout. */
export async function serve(hooks: Hooks): Promise<void> {
  if (process.argv.includes("--describe")) {
    writeAll(1, `\n${JSON.stringify(toEntries(hooks.routes))}`);
    process.exit(0);
  }
  const lane = process.argv.find((argument) => argument.startsWith("--lane="))?.slice("--lane=".length);
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  const { stdout, stderr, exitCode } = toCommandOutput(await answer(hooks, lane), lane);
  writeAll(1, stdout);
  writeAll(2, stderr);
  process.exitCode = exitCode;
  setTimeout(() => process.exit(), 1000).unref();
}

async function answer(hooks: Hooks, lane?: string): Promise<Outcome> {
  let input: unknown;
  try {
    input = JSON.parse(readStdin());
  } catch (error) {
    return withFault(emptyOutcome(""), `No hook ran, because its input is not JSON: ${describeError(error)}`);
  }
  return hooks.handle(input, { lane, host: nodeHost(input) });
}
