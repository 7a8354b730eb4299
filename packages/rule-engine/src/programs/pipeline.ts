import { type Outcome, plus } from "../effects/flow.ts";
import type { Recorder } from "../effects/recorder.ts";
import type { Stdin } from "./shell.ts";

/** Follows the stages of a pipeline, each on what the one before it prints. */
export function pipe(stages: readonly ((stdin: Stdin) => string)[], { flow, effects }: Recorder, stdin: Stdin): string {
  const { outcome: start, known } = flow;
  const outcomes: Outcome[] = [];
  let piped = stdin;
  let writers: typeof effects = [];
  for (const stage of stages) {
    const first = effects.length;
    flow.outcome = start;
    piped = flow.inSubshell(() => stage(piped));
    outcomes.push(flow.outcome);
    const added = effects.slice(first);
    const readers = added.flatMap((effect, index) => (effect.kind === "run" ? first + index : []));
    for (const writer of writers) if (writer.kind === "run" && readers.length > 0) writer.pipedTo ??= readers;
    writers = added;
  }
  if (flow.options.includes("pipefail")) {
    const ok = outcomes.reduce((all, stage) => stage.ok && plus(all, ...stage.ok), known);
    flow.outcome = { ok, failed: known };
  }
  return piped ?? "";
}
