import type { WorkingFolder } from "../effects/locate.ts";
import { escapePlaceholders } from "../effects/placeholders.ts";
import { type Setup, Shell } from "../programs/shell.ts";
import { runText } from "./statements.ts";

export interface Command {
  /** A command line, or the words of one command. */
  readonly words: string | readonly string[];
  readonly language: "bash" | "powershell";
}

/** Follows a command without running it. Whatever it would print reaches the agent. */
export function recordCommand({ words, language }: Command, place: WorkingFolder, setup: Omit<Setup, "bash">): void {
  const { recorder } = setup;
  const { flow, effects } = recorder;
  const shell = Object.assign(Shell.start({ ...setup, bash: runText }), place);
  const line = typeof words === "string" ? words.replaceAll("\r\n", "\n") : words.map(quote).join(" ");
  const interpret = language === "powershell" && typeof words === "string" ? setup.windows()?.runPowerShell : runText;
  // Claude Code runs the command as `eval … && pwd`, where `set -e` does nothing until a new shell starts.
  flow.tested = true;
  recorder.show(flow.inSubshell(() => interpret?.(escapePlaceholders(line), shell, undefined) ?? ""));

  for (const index of flow.outcome.ok ?? []) {
    const effect = typeof index === "number" && effects[index];
    if (effect && effect.kind === "run") effect.proven = true;
  }
  flow.outcome = { ok: [] };
  for (const [script, owner] of shell.session.traps) recorder.show(runText(script, owner.fork(), undefined));
}

const quote = (word: string) => (/^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
