import { BUILT_IN } from "../built-in.ts";
import type { PathEffect } from "../effects/effect.ts";
import { dirname, normalize, resolve } from "../paths/path.ts";
import { FactReader } from "../rules/facts.ts";
import { findHits } from "../rules/find.ts";
import { listOf, type Rule } from "../rules/rule.ts";
import { escapeRegex } from "../text.ts";
import { spell } from "../workspace/places.ts";
import { enter, type Workspace } from "../workspace/workspace.ts";
import type { Policy } from "./policy.ts";

/**
 * Whether a `read` rule rejects this file. The `secrets` pack counts whole, even where it is disabled or has
 * exceptions. A caller that resolves links itself saves a lookup with `followLinks: false`.
 */
export async function isReadRejected(written: string, policy: Policy, { followLinks = true } = {}): Promise<boolean> {
  const { files } = policy;
  const { rules, bases, literals, folders } = readRulesOf(policy);
  const path = resolve(policy.workspace.folder, written);
  // Seen from its own folder, a file in any worktree is named as in the project.
  const folder = dirname(path);
  const seen = folders.get(folder) ?? enter(files, policy.workspace, folder);
  folders.set(folder, seen);
  const workspace = await seen;

  const stat = followLinks && (await files.stat(path).catch(() => undefined));
  const real = stat ? normalize(stat.realPath) : path;
  const names = [...new Set([path, real])];
  const spellings = names.flatMap((name) => bases.flatMap((base) => spell(name, workspace, base).anchored));
  if (!literals.test(spellings.join("\n").toUpperCase())) return false;

  const read: PathEffect = { kind: "read", path, real, certainty: "exact", recursive: false };
  const occasion = { on: "call", workspace, enter: async () => workspace, cwd: folder, effects: [read] } as const;
  return (await findHits(rules, occasion, new FactReader({}, files))).length > 0;
}

/** What is kept between questions, since callers ask about thousands of files at once. */
interface ReadRules {
  readonly rules: readonly Rule[];
  /** The folders that the rules' relative paths start from. */
  readonly bases: readonly string[];
  /** Finds the literals of all the rules at once. A path without any matches no rule. */
  readonly literals: RegExp;
  readonly folders: Map<string, Promise<Workspace>>;
}

const prepared = new WeakMap<Policy, ReadRules>();

function readRulesOf(policy: Policy): ReadRules {
  const known = prepared.get(policy);
  if (known) return known;
  const secrets = BUILT_IN.find(({ name }) => name === "secrets")?.rules ?? [];
  const rules = [...secrets, ...policy.rules.filter(({ source }) => source.scope !== "built-in")]
    .filter(({ definition }) => definition.action === "reject" && listOf(definition.on).includes("read"))
    .map((rule): Rule => ({ ...rule, definition: { ...rule.definition, on: ["read"] } }));
  const escaped = rules.flatMap(({ literals }) => literals.map(escapeRegex));
  const bases = [...new Set(rules.map(({ folder }) => folder))];
  const made = { rules, bases, literals: new RegExp(escaped.join("|")), folders: new Map() };
  prepared.set(policy, made);
  return made;
}
