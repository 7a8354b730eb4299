import { wordGlob } from "../patterns/glob.ts";
import { Regex } from "../patterns/regex.ts";
import { PLACES } from "../workspace/places.ts";
import { branchTest } from "./branch.ts";
import { changedTest } from "./changed.ts";
import { argsTest, commandTest, envTest, flagsTest, pipedToTest } from "./command.ts";
import { ifEmptyTest, LOSS_KINDS, lossTest } from "./loss.ts";
import { type ParameterValues, parametersTest } from "./parameters.ts";
import { cwdTest, pathTest, presentTest } from "./paths.ts";
import {
  CALL_TRIGGERS,
  type ChangedFile,
  FILE_TRIGGERS,
  listOf,
  type OneOrMore,
  TRIGGERS,
  type Trigger,
} from "./rule.ts";
import type { Test, Within } from "./test.ts";
import { containsTest, contentTest, longerThanTest, patternTest, removedTest } from "./text.ts";

/** The kinds of value that a condition can take. A list of words in place of a kind allows any of those words. */
interface Values {
  boolean: boolean;
  count: number;
  regex: string;
  globs: OneOrMore<string>;
  paths: OneOrMore<string>;
  parameters: ParameterValues;
  files: OneOrMore<string | ChangedFile>;
}

export type ValueKind = keyof Values | readonly string[];

type ValueOf<Kind extends ValueKind> = Kind extends keyof Values ? Values[Kind] : OneOrMore<Kind[number & keyof Kind]>;

interface Condition<Kind extends ValueKind = ValueKind> {
  readonly takes: Kind;
  /** The values of `on` under which it can be met. */
  readonly on: readonly Trigger[];
  /** Shown by editors and by `explain`. */
  readonly description: string;
  /** Values that look right and can never match, with the remedy that `check` gives. */
  readonly mistake?: readonly [value: RegExp, remedy: string];
  /** The names of the captures that it gives a message. */
  readonly groups?: readonly string[];
  compile(value: ValueOf<Kind>, within: Within): Test;
}

const condition = <const Kind extends ValueKind>(entry: Condition<Kind>) => entry;

const CHANGES = ["edit", "write", "delete"] as const;
const ONE_COMMAND = [
  /(?:^|\s)(?:&&|\|\|?|>>?)(?:\s|$)|;(?:\s|$)/,
  'Name one command. "pipedTo" tests a pipe.',
] as const;

/** The conditions on what a call does. They are tested in this order, so those that need a fact come last. */
const CALL = {
  command: condition({
    takes: "globs",
    on: ["bash"],
    description: 'A program and its subcommands, such as "git stash drop".',
    mistake: ONE_COMMAND,
    compile: commandTest,
  }),
  flags: condition({
    takes: "globs",
    on: ["bash"],
    description: "Flags of which the command has one.",
    mistake: [/^[^-{*]/, 'Start a flag with "-", and put other words under "args".'],
    compile: flagsTest,
  }),
  args: condition({
    takes: "globs",
    on: ["bash"],
    description: "Globs of which one matches an argument.",
    compile: argsTest,
  }),
  env: condition({
    takes: "globs",
    on: ["bash"],
    description: 'A variable that the call sets for the command, as "NAME" or "NAME=value".',
    compile: envTest,
  }),
  cwd: condition({
    takes: "paths",
    on: ["bash"],
    description: 'Globs for the folder that the command runs in. "." is the project\'s root.',
    compile: cwdTest,
  }),
  pipedTo: condition({
    takes: "globs",
    on: ["bash"],
    description: "A command that the output is piped to.",
    mistake: ONE_COMMAND,
    compile: pipedToTest,
  }),
  host: condition({
    takes: "globs",
    on: ["fetch"],
    description: "Globs for the host that is fetched.",
    mistake: [/\//, 'Give only the host, or use "pattern" for a whole URL.'],
    compile(written) {
      const globs = listOf(written).map((glob) => wordGlob(glob.toLowerCase()));
      return ({ host }, { budget }) => host !== undefined && globs.some((test) => test(host, budget));
    },
  }),
  recursive: condition({
    takes: "boolean",
    on: FILE_TRIGGERS,
    description: "Whether the call reaches into folders.",
    compile: (wanted) => (subject) => subject.file?.recursive === wanted,
  }),
  change: condition({
    takes: ["remove", "overwrite", "discard", "move", "append", "edit", "create", "prune", "metadata"],
    on: CHANGES,
    description: "What becomes of the content that was there.",
    compile: (kinds) => (subject) => listOf(kinds).some((kind) => kind === subject.file?.change),
  }),
  remote: condition({
    takes: ["host", "container"],
    on: [...FILE_TRIGGERS, "bash"],
    description: "Whether it happens on another host, or in a container.",
    compile: (kinds) => (subject) => listOf(kinds).some((kind) => kind === (subject.file ?? subject.run)?.remote),
  }),
  where: condition({
    takes: PLACES,
    on: FILE_TRIGGERS,
    description: "Where the path lies.",
    compile: (places) => (subject) => listOf(places).some((place) => place === subject.place),
  }),
  path: condition({
    takes: "paths",
    on: [...FILE_TRIGGERS, "bash"],
    description: "Globs for the file, read as in .gitignore.",
    compile: (globs, { isException }) => pathTest(globs, isException),
  }),
  parameters: condition({
    takes: "parameters",
    on: CALL_TRIGGERS,
    description: "The tool's parameters by name, each with its value or a glob.",
    compile: parametersTest,
  }),
  pattern: condition({
    takes: "regex",
    on: TRIGGERS,
    description: "A Python regular expression for the whole command, path, URL, tool name or prompt.",
    compile: (source, { isException }) => patternTest(source, isException),
  }),
  content: condition({
    takes: "regex",
    on: ["edit", "write", "bash", "tool", "prompt", "stop"],
    description: "A regular expression found in the text that is added, passed or said.",
    compile: contentTest,
  }),
  removed: condition({
    takes: "regex",
    on: CHANGES,
    description: "A regular expression found in the text that a change removes.",
    compile: removedTest,
  }),
  contains: condition({
    takes: "regex",
    on: FILE_TRIGGERS,
    description: "A regular expression found anywhere in the file.",
    compile: (source, { isException }) => containsTest(source, isException),
  }),
  longerThan: condition({
    takes: "count",
    on: ["edit", "write", "prompt", "stop"],
    description: "A number of lines that the file grows past, or that the message exceeds.",
    compile: longerThanTest,
  }),
  exists: condition({
    takes: "boolean",
    on: FILE_TRIGGERS,
    description: "Whether the file is there before the call.",
    compile: (wanted) => fileFactTest("exists", wanted),
  }),
  tracked: condition({
    takes: "boolean",
    on: FILE_TRIGGERS,
    description: "Whether git tracks the file.",
    compile: (wanted) => fileFactTest("tracked", wanted),
  }),
  exposesSecrets: condition({
    takes: "boolean",
    on: ["bash", "edit", "write"],
    description: "Whether it would put a secrets file into git.",
    groups: ["secrets"],
    compile: exposesSecretsTest,
  }),
  ifEmpty: condition({
    takes: PLACES,
    on: ["delete"],
    description: "Where the path would lie if a variable that the call does not set were empty.",
    compile: ifEmptyTest,
  }),
  loses: condition({
    takes: ["anything", ...LOSS_KINDS],
    on: ["bash", ...CHANGES],
    description: "What the call would destroy that git cannot give back.",
    compile: lossTest,
  }),
};

/** The conditions on the session, which a rule has under `when`. */
const SESSION = {
  branch: condition({
    takes: "globs",
    on: TRIGGERS,
    description: "Globs for the branch that is checked out.",
    compile: branchTest,
  }),
  prompt: condition({
    takes: "regex",
    on: TRIGGERS,
    description: "A regular expression found in the user's latest request.",
    compile(source) {
      const pattern = new Regex(source);
      return (_, { on, text, facts, budget }) => {
        const prompt = on === "prompt" ? text : facts.peek("prompt");
        return prompt === undefined ? undefined : pattern.search(prompt, budget) !== undefined;
      };
    },
  }),
  present: condition({
    takes: "paths",
    on: TRIGGERS,
    description: "Paths of which one exists.",
    mistake: [/[*?{]/, "Name the file or folder in full."],
    compile: presentTest,
  }),
  changed: condition({
    takes: "files",
    on: TRIGGERS,
    description: "Globs or conditions, for a file that was changed in this session.",
    compile: changedTest,
  }),
};

function fileFactTest(name: "exists" | "tracked", wanted: boolean): Test {
  return ({ file }, { facts }) => {
    if (!file) return false;
    // A delete makes no new file.
    if (name === "exists" && file.kind === "delete") return wanted;
    const fact = file.certainty === "exact" ? facts.peek(name, file.real) : undefined;
    return fact === undefined ? undefined : fact === wanted;
  };
}

function exposesSecretsTest(wanted: boolean): Test {
  return ({ effect }, { facts, effects }) => {
    // A caller that cannot look into git would otherwise be asked about every commit.
    const files = effect && facts.given.exposedSecrets ? facts.peek("exposedSecrets", effect, effects) : [];
    return files && files.length > 0 === wanted && new Map([["secrets", files.join(", ")]]);
  };
}

type ValuesOf<Table> = {
  readonly [Key in keyof Table]?: Table[Key] extends Condition<infer Kind> ? ValueOf<Kind> : never;
};

type AnyCondition = Omit<Condition, "compile"> & { compile(value: unknown, within: Within): Test };

export type CallConditions = ValuesOf<typeof CALL>;
export type SessionConditions = ValuesOf<typeof SESSION>;
export type ConditionKey = keyof typeof CALL | keyof typeof SESSION;

/** Every condition of the language. The schema, the checks, matching and `explain` all follow from this table. */
export const CONDITIONS: Readonly<Record<ConditionKey, AnyCondition>> = { ...CALL, ...SESSION };
export const CONDITION_KEYS = Object.keys(CONDITIONS) as ConditionKey[];
export const isSessionKey = (key: string): boolean => key in SESSION;
