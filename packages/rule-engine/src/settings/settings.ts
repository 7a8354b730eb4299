import type { core } from "zod/mini";
import type { ToolMapping } from "../effects/effect.ts";
import type { Conditions, Rule, Scope } from "../rules/rule.ts";
import type { Problem } from "./problem.ts";

/** Further top-level keys of a settings file, each with its zod schema. Their values must be plain JSON. */
export type Sections = Readonly<Record<string, core.$ZodType>>;

/** One settings file and whose it is. */
export interface Origin {
  readonly file: string;
  readonly scope: Scope;
  /** The way from the project's root to the folder that the file belongs to. */
  readonly folder: string;
}

/** What is in force of one settings file, as plain JSON. */
export interface Settings {
  readonly rules: Rule[];
  readonly disable: string[];
  readonly enable: string[];
  readonly wrappers: string[];
  /** Exceptions to built-in rules, by the name of a rule or a pack. */
  readonly except: Record<string, readonly Conditions[]>;
  readonly tools: Record<string, ToolMapping>;
  readonly sections: Record<string, unknown>;
  readonly problems: Problem[];
}

export type Loaded = Origin & Settings;

export function noSettings(...problems: Problem[]): Settings {
  return { rules: [], disable: [], enable: [], wrappers: [], except: {}, tools: {}, sections: {}, problems };
}
