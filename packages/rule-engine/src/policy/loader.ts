import type { ToolMapping } from "../effects/effect.ts";
import type { Files } from "../files.ts";
import { resolve } from "../paths/path.ts";
import type { Conditions, OneOrMore, RuleDefinition } from "../rules/rule.ts";
import type { Loaded, Origin, Sections } from "../settings/settings.ts";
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
  /** Spares a short-lived process from validating a file again, and keeps the file's last good version for it. */
  readonly cache?: SettingsCache | undefined;
  /** Rules and settings given in code, in the form of a settings file. They count as the user's own. */
  readonly settings?: GivenSettings | undefined;
  /** With `false`, no settings file is read. */
  readonly settingsFiles?: boolean | undefined;
}

export interface GivenSettings {
  readonly rules?: readonly RuleDefinition[];
  readonly enable?: readonly string[];
  readonly disable?: readonly string[];
  readonly except?: Readonly<Record<string, OneOrMore<Conditions>>>;
  readonly wrappers?: readonly string[];
  readonly tools?: Readonly<Record<string, ToolMapping>>;
}

/**
 * Makes a function that gives the policy in force. Each call costs one round of `stat`s, and gives the same object
 * until a settings file changes. Whatever is wrong with a file is among the policy's problems. A mistake in
 * `settings` is the program's own, and rejects with a `TypeError`.
 */
export function createLoader<Schemas extends Sections = Record<never, never>>(
  options: LoaderOptions<Schemas>,
): () => Promise<Policy<Schemas>> {
  const { files, folder, env } = options;
  const start = async () => {
    const [workspace, given] = await Promise.all([findWorkspace(files, folder, env), readGiven(options.settings)]);
    const origins = options.settingsFiles === false ? [] : originsOf(workspace);
    return {
      workspace,
      given,
      slots: origins.map((choices) => choices.map((origin) => watchSettings(origin, options))),
    };
  };
  let started: ReturnType<typeof start> | undefined;
  let last: { found: Loaded[]; policy: Policy<Schemas> } | undefined;

  return async () => {
    started ??= start();
    const { workspace, given, slots } = await started;
    const read = await Promise.all(slots.map((choices) => Promise.all(choices.map((current) => current()))));
    const found = read.flatMap((choices) => choices.find(Boolean) ?? []);
    if (found.length !== last?.found.length || found.some((settings, index) => settings !== last?.found[index])) {
      last = { found, policy: combine(files, workspace, found, given) };
    }
    return last.policy;
  };
}

async function readGiven(given: GivenSettings | undefined): Promise<Loaded[]> {
  if (!given) return [];
  const { readSettings } = await import("../settings/read-settings.ts");
  const origin: Origin = { file: "settings", scope: "user", folder: "" };
  const settings = readSettings(JSON.stringify(given), origin);
  const mistakes = settings.problems.map(
    ({ rule, cause, remedy }) => `${rule ? `Rule "${rule}": ` : ""}${cause} ${remedy}`,
  );
  if (mistakes.length > 0) throw new TypeError(mistakes.join("\n"));
  return [{ ...settings, ...origin }];
}

/** For each settings file that may apply, the places to look: a worktree falls back on the main checkout. */
function originsOf(workspace: Workspace): Origin[][] {
  const checkouts = [...new Set([workspace.root, workspace.main])];
  const project = levelsOf(workspace).map((folder) =>
    checkouts.map((root): Origin => ({ file: resolve(resolve(root, folder), PROJECT_FILE), scope: "project", folder })),
  );
  return [[{ file: workspace.userFile, scope: "user", folder: "" }], ...project];
}
