import type { CallConditions, SessionConditions } from "./conditions.ts";

/** What a rule does, strictest first. */
export const ACTIONS = ["reject", "ask", "pause", "proceed"] as const;
export const FILE_TRIGGERS = ["read", "edit", "write", "delete"] as const;
export const CALL_TRIGGERS = [...FILE_TRIGGERS, "bash", "fetch", "tool"] as const;
export const TRIGGERS = [...CALL_TRIGGERS, "prompt", "stop"] as const;

export type Action = (typeof ACTIONS)[number];
export type Trigger = (typeof TRIGGERS)[number];

export type OneOrMore<Item> = Item | readonly Item[];

/** Tests of one effect. All that are given must be met; of a list, one item must. */
export interface Conditions extends CallConditions, SessionConditions {
  readonly any?: OneOrMore<Conditions>;
  readonly unless?: OneOrMore<Conditions>;
}

/** What is asked of a file that was changed in this session. */
export interface ChangedFile
  extends Pick<CallConditions, "path" | "change" | "content" | "removed" | "contains" | "longerThan"> {
  readonly unless?: OneOrMore<Omit<ChangedFile, "unless">>;
}

/** Something that must have happened for a rule not to fire. All of its keys must be met. */
export interface Requirement
  extends Pick<Conditions, "command" | "flags" | "args" | "env" | "cwd" | "parameters" | "changed" | "unless"> {
  /** Globs for the files whose change makes the command due again. By default, all of the project's. */
  readonly since?: OneOrMore<string>;
  /** One success in the session is enough, whatever has changed since. */
  readonly anytime?: boolean;
  /** The command must have been seen to fail, as a new test should before the fix. */
  readonly fails?: boolean;
  /** The command changes no tracked file, so one that changes while it runs was changed by someone else. */
  readonly readOnly?: boolean;
  /** Globs of which one matches a file that was read in this session. */
  readonly read?: OneOrMore<string>;
  /** A pattern for the name of a tool that was called in this session. */
  readonly tool?: string;
}

/** A call, a prompt or the end of a turn, described in short. One of the keys up to `stop` says which. */
export interface ExampleEvent {
  readonly bash?: string;
  readonly read?: string;
  readonly write?: string;
  readonly delete?: string;
  readonly fetch?: string;
  readonly tool?: string;
  readonly prompt?: string;
  /** The agent's last message. */
  readonly stop?: string;
  readonly content?: string;
  /** The file's text before it is written or deleted. */
  readonly old?: string;
  /** A tool's parameters. */
  readonly input?: Readonly<Record<string, unknown>>;
}

/** A shell command, path, URL, tool name or prompt, or an object that says which and what came before it. */
export type Example =
  | string
  | (ExampleEvent & {
      readonly branch?: string;
      /** The paths that the `present` condition finds. */
      readonly present?: OneOrMore<string>;
      /** What happened earlier in the session, oldest first. A text is a shell command that succeeded. */
      readonly history?: OneOrMore<string | (ExampleEvent & { readonly failed?: boolean })>;
    });

/** A rule as it is written in a settings file. */
export interface RuleDefinition extends Omit<Conditions, keyof SessionConditions> {
  readonly name: string;
  readonly description?: string;
  readonly on: OneOrMore<Trigger>;
  readonly when?: SessionConditions;
  /** The rule fires unless all of these are met. */
  readonly requires?: OneOrMore<Requirement>;
  /** The rule fires once a session, and again after the conversation is compacted. */
  readonly once?: boolean;
  readonly action: Action;
  readonly message: string;
  readonly examples?: { readonly match?: OneOrMore<Example>; readonly skip?: OneOrMore<Example> };
}

/** A named set of built-in rules. */
export interface Pack {
  readonly name: string;
  readonly description: string;
  readonly onByDefault: boolean;
  /** The rules that stay off until the settings enable them or their pack. */
  readonly optIn?: readonly string[];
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
  /** Texts, in upper case, of which a call must contain one for the rule to be worth compiling. */
  readonly literals: readonly string[];
  /** How the paths that it names begin, in upper case. A folder on their way matches without those texts. */
  readonly starts: readonly string[];
  /** Set on a built-in rule that the user has enabled by name. A project can neither disable it nor make exceptions. */
  readonly isPinned?: true;
}

export function listOf<Item>(value: OneOrMore<Item> | undefined): readonly Item[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as Item];
}
