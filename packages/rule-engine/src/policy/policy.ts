import type { core } from "zod/mini";
import { BUILT_IN } from "../built-in.ts";
import type { ToolMapping } from "../effects/effect.ts";
import type { Files } from "../files.ts";
import { type Conditions, listOf, type Rule, type Scope } from "../rules/rule.ts";
import type { Problem } from "../settings/problem.ts";
import type { Loaded, Sections, Settings } from "../settings/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** All that is in force in one project at one moment. */
export interface Policy<Schemas extends Sections = Sections> {
  readonly files: Files;
  readonly workspace: Workspace;
  /** The settings files that exist: the user's, then the project's from the root down. */
  readonly sources: readonly Source<Schemas>[];
  /** The built-in rules that are on, with their exceptions, then the rules of each source. */
  readonly rules: readonly Rule[];
  readonly wrappers: readonly string[];
  readonly tools: Readonly<Record<string, ToolMapping>>;
  readonly problems: readonly Problem[];
  /** Set when the rules come from a draft and not from the settings files. */
  readonly draft?: true;
}

export interface Source<Schemas extends Sections = Sections> {
  readonly file: string;
  readonly scope: Scope;
  /** The file's valid sections. */
  readonly sections: { readonly [Key in keyof Schemas]?: core.output<Schemas[Key]> };
}

export function combine<Schemas extends Sections>(
  files: Files,
  workspace: Workspace,
  found: readonly Loaded[],
  given: readonly Loaded[],
): Policy<Schemas> {
  const all = [...given, ...found];
  return {
    files,
    workspace,
    sources: found.map(({ file, scope, sections }) => ({ file, scope, sections }) as Source<Schemas>),
    rules: [...builtInRules(all), ...all.flatMap(({ rules }) => rules)],
    wrappers: all.flatMap(({ wrappers }) => wrappers),
    tools: mergeTools(all),
    problems: all.flatMap(({ problems }) => problems),
  };
}

/** What the user turned on, no project weakens. Otherwise the innermost file that names the rule or its pack decides. */
function builtInRules(all: readonly Loaded[]): Rule[] {
  return BUILT_IN.flatMap((pack) =>
    pack.rules.flatMap((rule) => {
      const names = [rule.definition.name, pack.name];
      const choiceOf = ({ enable, disable }: Settings) => {
        const name = names.find((name) => enable.includes(name) || disable.includes(name));
        return name === undefined ? undefined : enable.includes(name);
      };
      const isPinned = all.some((settings) => settings.scope === "user" && choiceOf(settings));
      if (
        !isPinned &&
        !(all.map(choiceOf).findLast((choice) => choice !== undefined) ?? pack.defaults.includes(rule.definition.name))
      )
        return [];

      const exceptions = all
        .filter(({ scope }) => !isPinned || scope === "user")
        .flatMap(({ except, folder }) => names.flatMap((name) => except[name] ?? []).map((one) => from(folder, one)));
      const unless = [...listOf(rule.definition.unless), ...exceptions];
      return {
        ...rule,
        ...(isPinned && { isPinned }),
        ...(exceptions.length > 0 && { definition: { ...rule.definition, unless } }),
      };
    }),
  );
}

/** The paths in a nested settings file also start from its folder, as they do in its rules. */
function from(folder: string, exception: Conditions): Conditions {
  if (!folder || !exception.path) return exception;
  const literal = folder.replace(/[*?[{]/g, "[$&]");
  return {
    ...exception,
    path: listOf(exception.path).flatMap((glob) => [glob, `${literal}/${glob.replace(/^\.?\//, "")}`]),
  };
}

/** Two files that map one tool add up, so that a project's cannot hide what the user's names. */
function mergeTools(all: readonly Loaded[]): Record<string, ToolMapping> {
  const merged = new Map<string, Record<string, string[]>>();
  for (const [tool, mapping] of all.flatMap(({ tools }) => Object.entries(tools))) {
    const known = merged.get(tool) ?? {};
    for (const [key, names] of Object.entries(mapping))
      known[key] = [...new Set([...(known[key] ?? []), ...listOf<string>(names)])];
    merged.set(tool, known);
  }
  return Object.fromEntries(merged);
}
