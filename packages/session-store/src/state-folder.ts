import { StoreError } from "./errors.ts";

/**
 * Where state belongs: in the plugin's data folder, or else in the folder `name` of the user's own state folder.
 * Variables that are empty or hold a relative path are passed over, so that state never lands in a project.
 */
export function stateFolder(env: Record<string, string | undefined>, name = "reflexkit"): string {
  const candidates = [
    [env.CLAUDE_PLUGIN_DATA, "state"],
    [env.XDG_STATE_HOME, name],
    [env.LOCALAPPDATA, name],
    [env.HOME, `.local/state/${name}`],
  ];
  for (const [base, below] of candidates) {
    if (base && /^([a-z]:)?[/\\]/i.test(base)) return `${base.replace(/[/\\]$/, "")}/${below}`;
  }
  throw new StoreError("io", "There is no folder for state", {
    remedy: "Set CLAUDE_PLUGIN_DATA, XDG_STATE_HOME or HOME to an absolute path.",
  });
}
