import type { Files } from "../files.ts";
import { resolve } from "../paths/path.ts";
import type { Origin, Sections, Settings } from "../settings/settings.ts";
import { type Environment, findWorkspace, levelsOf, PROJECT_FILE, type Workspace } from "../workspace/workspace.ts";
import type { SettingsCache } from "./cache.ts";
import { combine, type Policy } from "./policy.ts";
import { watchSettings } from "./watch.ts";

export interface LoaderOptions<Schemas extends Sections> {
  readonly files: Files;
  /** Where the agent was started. */
  readonly folder: string;
  /** `HOME` or `USERPROFILE`, and any of `XDG_CONFIG_HOME`, `XDG_STATE_HOME`, `TMPDIR` and the `CLAUDE_*` folders. */
  readonly env: Environment;
  /** More top-level keys. It is called only when a file has to be validated, so it can import zod itself. */
  readonly sections?: (() => Schemas | Promise<Schemas>) | undefined;
  /** Spares a short-lived process from validating a file that an earlier one has. */
  readonly cache?: SettingsCache | undefined;
}

/**
 * Makes a function that gives the policy in force. Each call costs one round of `stat`s, and gives the same object
 * until a settings file changes. Whatever is wrong with a file is among the policy's problems.
 */
export function createLoader<Schemas extends Sections = Record<never, never>>(
  options: LoaderOptions<Schemas>,
): () => Promise<Policy<Schemas>> {
  const { files, folder, env } = options;
  let started: Promise<{ workspace: Workspace; slots: ReturnType<typeof watchSettings>[][] }> | undefined;
  let last: { found: (Origin & Settings)[]; policy: Policy<Schemas> } | undefined;

  return async () => {
    started ??= findWorkspace(files, folder, env).then((workspace) => ({
      workspace,
      slots: originsOf(workspace).map((choices) => choices.map((origin) => watchSettings(origin, options))),
    }));
    const { workspace, slots } = await started;
    const read = await Promise.all(slots.map((choices) => Promise.all(choices.map((current) => current()))));
    const found = read.flatMap((choices) => choices.find(Boolean) ?? []);
    if (found.length !== last?.found.length || found.some((settings, index) => settings !== last?.found[index])) {
      last = { found, policy: combine(files, workspace, found) };
    }
    return last.policy;
  };
}

/** For each settings file that may apply, the places to look: a worktree falls back on the main checkout. */
function originsOf(workspace: Workspace): Origin[][] {
  const checkouts = [...new Set([workspace.root, workspace.main])];
  const project = levelsOf(workspace).map((folder) =>
    checkouts.map((root): Origin => ({ file: resolve(resolve(root, folder), PROJECT_FILE), scope: "project", folder })),
  );
  return [[{ file: workspace.userFile, scope: "user", folder: "" }], ...project];
}
