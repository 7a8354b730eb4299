/** What a rule does to a call, strictest first. */
export const ACTIONS = ["reject", "ask", "pause", "proceed"] as const;
export const TRIGGERS = ["read", "edit", "write", "delete", "bash", "fetch", "tool"] as const;
export const PLACES = ["root", "home", "project", "above", "inside", "temp", "outside", "unknown"] as const;

export type Action = (typeof ACTIONS)[number];
export type Trigger = (typeof TRIGGERS)[number];
/** Where a path lies. `above` is a folder that holds the home folder or the project. */
export type Place = (typeof PLACES)[number];

export type OneOrMore<Item> = Item | readonly Item[];

/** Tests of one effect. All that are given must hold; of a list, one item must. */
export interface Conditions {
  readonly pattern?: string;
  readonly command?: OneOrMore<string>;
  readonly flags?: OneOrMore<string>;
  readonly args?: OneOrMore<string>;
  readonly path?: OneOrMore<string>;
  readonly where?: OneOrMore<Place>;
  readonly recursive?: boolean;
  readonly content?: string;
  readonly host?: OneOrMore<string>;
  readonly any?: OneOrMore<Conditions>;
  readonly unless?: OneOrMore<Conditions>;
}

/** A shell command, path, URL or tool name, or an object that says which. */
export type Example =
  | string
  | {
      readonly bash?: string;
      readonly read?: string;
      readonly write?: string;
      readonly delete?: string;
      readonly fetch?: string;
      readonly tool?: string;
      readonly content?: string;
    };

/** A rule as a settings file holds it. */
export interface RuleDefinition extends Conditions {
  readonly name: string;
  readonly description?: string;
  readonly on: OneOrMore<Trigger>;
  readonly action: Action;
  readonly message: string;
  readonly examples?: { readonly match?: OneOrMore<Example>; readonly skip?: OneOrMore<Example> };
}

/** A named set of built-in rules. */
export interface Pack {
  readonly name: string;
  readonly description: string;
  readonly onByDefault: boolean;
  readonly rules: readonly RuleDefinition[];
}

export type Scope = "user" | "project";

export type RuleSource =
  | { readonly scope: "built-in" }
  | { readonly scope: Scope; readonly file: string; readonly line: number; readonly column: number };

/** A valid rule and where it comes from. */
export interface Rule {
  readonly definition: RuleDefinition;
  readonly source: RuleSource;
  /** The way from the project's root to the folder of its settings file, from which its paths also start. */
  readonly folder: string;
  /** Texts, in upper case, of which a call must hold one for the rule to be worth compiling. */
  readonly literals: readonly string[];
  /** How the paths that it names begin, in upper case. A folder on their way matches without those texts. */
  readonly starts: readonly string[];
}

export function listOf<Item>(value: OneOrMore<Item> | undefined): readonly Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as Item];
}
