import { unmarked } from "../effects/marks.ts";
import type { Recorder } from "../effects/recorder.ts";
import { Shell } from "./shell.ts";
import { runText } from "./statements.ts";

/** Follows a Bash command without running it. Whatever it would print reaches the agent. */
export function recordCommand(command: string, recorder: Recorder, wrappers: readonly string[]): void {
  const shell = new Shell({ recorder, wrappers, running: new Set(), repeats: 1, loaded: "", source: "" });
  const text = unmarked(command).replaceAll("\r\n", "\n");
  recorder.show(runText(text, shell, undefined));
}
