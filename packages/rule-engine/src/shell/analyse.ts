import { unmarked } from "../effects/marks.ts";
import type { Recorder } from "../effects/recorder.ts";
import { Shell } from "./shell.ts";
import { runText } from "./statements.ts";

/** Follows a Bash command without running it. Whatever it would print reaches the agent. */
export function recordCommand(command: string, recorder: Recorder, wrappers: readonly string[]): void {
  const traps = new Map<string, Shell>();
  const shell = new Shell({ recorder, wrappers, running: new Set(), traps, repeats: 1, loaded: "", source: "" });
  const text = unmarked(command).replaceAll("\r\n", "\n");
  recorder.show(runText(text, shell, undefined));
  for (const [script, owner] of traps) recorder.show(runText(script, owner.fork(), undefined));
}
