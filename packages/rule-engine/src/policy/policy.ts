import type { core } from "zod/mini";
import type { Files } from "../files.ts";
import { builtInRules } from "../packs/index.ts";
import type { Rule, Scope } from "../rules/rule.ts";
import type { Problem } from "../settings/problem.ts";
import type { Origin, Sections, Settings } from "../settings/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** All that is in force in one project at one moment. */
export interface Policy<Schemas extends Sections = Sections> {
  readonly files: Files;
  readonly workspace: Workspace;
  /** The settings files that exist: the user's, then the project's from the root down. */
  readonly sources: readonly Source<Schemas>[];
  /** The built-in rules that are on, then those of each source. */
  readonly rules: readonly Rule[];
  readonly wrappers: readonly string[];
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
  all: readonly (Origin & Settings)[],
): Policy<Schemas> {
  return {
    files,
    workspace,
    sources: all.map(({ file, scope, sections }) => ({ file, scope, sections }) as Source<Schemas>),
    rules: [
      ...builtInRules((pack, rule) => isOn(all, pack.name, rule.name) ?? pack.onByDefault),
      ...all.flatMap(({ rules }) => rules),
    ],
    wrappers: all.flatMap(({ wrappers }) => wrappers),
    problems: all.flatMap(({ problems }) => problems),
  };
}

/** What the user turned on stays on. Otherwise the innermost file that names the rule, or else its pack, decides. */
function isOn(all: readonly (Origin & Settings)[], pack: string, rule: string): boolean | undefined {
  const choiceOf = ({ enable, disable }: Settings) => {
    const name = [rule, pack].find((name) => enable.includes(name) || disable.includes(name));
    return name === undefined ? undefined : enable.includes(name);
  };
  if (all.some((settings) => settings.scope === "user" && choiceOf(settings))) return true;
  return all.map(choiceOf).findLast((choice) => choice !== undefined);
}
