import type { Entry } from "../protocol/entries.ts";

export interface Command {
  command: string;
  args?: string[];
}

interface CommandHook extends Command {
  type: "command";
  if?: string;
  timeout: number;
  statusMessage?: string;
  onFailure?: "block";
  async?: true;
  asyncRewake?: true;
  rewakeMessage?: string;
  rewakeSummary?: string;
}

/** The `hooks` block of a plugin's hooks.json, or of a settings file. */
export type Manifest = Record<string, { matcher?: string; hooks: CommandHook[] }[]>;

export function toManifest(entries: readonly Entry[], commandFor: (entry: Entry) => Command): Manifest {
  const manifest: Manifest = {};
  for (const entry of entries) {
    const { event, lane, matcher, timeout, failClosed, statusMessage, wake } = entry;
    const hook: CommandHook = {
      type: "command",
      ...commandFor(entry),
      if: entry.if,
      timeout,
      statusMessage,
      ...(failClosed && { onFailure: "block" }),
      ...(lane === "background" && { async: true }),
      ...(wake && { asyncRewake: true, rewakeMessage: wake.message, rewakeSummary: wake.summary }),
    };
    manifest[event] = [...(manifest[event] ?? []), { matcher, hooks: [hook] }];
  }
  return JSON.parse(JSON.stringify(manifest));
}

/**
 * One string that means the same to `sh` and to PowerShell. It has no `args`, because Copilot CLI also loads Claude
 * Code's hooks, ignores `args`, and then refuses every call. `script` may start with a variable in braces.
 */
export const nodeCommand = (script: string, { lane }: Entry): Command => ({
  command: `node ${quote(script)} --lane=${lane}`,
});

/** Quotes a path for both shells. It may start with a variable or a substitution, which is left to them. */
export function quote(script: string): string {
  const literal = script.replace(/^\$[^/]*/, "");
  const special = /["$`\\]/.exec(literal);
  if (!special) return `"${script}"`;
  if (literal === script && !script.includes("'")) return `'${script}'`;
  throw new Error(`A shell would interpret the ${special[0]} in ${script}. Rename that file or folder.`);
}
