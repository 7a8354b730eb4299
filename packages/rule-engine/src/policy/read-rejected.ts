import type { PathEffect } from "../effects/effect.ts";
import { builtInRules } from "../packs/index.ts";
import { dirname, normalize, resolve } from "../paths/path.ts";
import { findHits } from "../rules/find.ts";
import { listOf, type Rule } from "../rules/rule.ts";
import { enter, type Workspace } from "../workspace/workspace.ts";
import type { Policy } from "./policy.ts";

/** Whether a `read` rule rejects this file. The `secrets` pack counts even where it is disabled. */
export async function isReadRejected(written: string, policy: Policy): Promise<boolean> {
  const { files } = policy;
  const { rules, folders } = screenOf(policy);
  const path = resolve(policy.workspace.folder, written);
  // Seen from its own folder, a file in any worktree is named as in the project.
  const folder = dirname(path);
  const seen = folders.get(folder) ?? enter(files, policy.workspace, folder);
  folders.set(folder, seen);

  // A link may lead to a rejected file, so every path needs this one lookup.
  const stat = await files.stat(path).catch(() => undefined);
  const real = stat ? normalize(stat.realPath) : path;
  const read: PathEffect = { kind: "read", path, real, certainty: "exact", recursive: false };
  return findHits(rules, { tool: "Read", input: {} }, { effects: [read] }, await seen).length > 0;
}

/** What is kept between questions, since callers ask about thousands of files at once. */
interface Screen {
  readonly rules: readonly Rule[];
  readonly folders: Map<string, Promise<Workspace>>;
}

const screens = new WeakMap<Policy, Screen>();

function screenOf(policy: Policy): Screen {
  const known = screens.get(policy);
  if (known) return known;
  const own = policy.rules
    .filter(({ source, definition }) => source.scope !== "built-in" && definition.action === "reject")
    .filter(({ definition }) => listOf(definition.on).includes("read"))
    .map((rule): Rule => ({ ...rule, definition: { ...rule.definition, on: ["read"] } }));
  const screen = { rules: [...builtInRules((pack) => pack.name === "secrets"), ...own], folders: new Map() };
  screens.set(policy, screen);
  return screen;
}
