import * as z from "zod/mini";
import { BUILT_IN } from "../built-in.ts";
import type { ToolMapping } from "../effects/effect.ts";
import { expandBraces } from "../patterns/glob.ts";
import { parseRegex } from "../patterns/parse.ts";
import { pathGlobs } from "../patterns/path-glob.ts";
import { PatternError } from "../patterns/tree.ts";
import { CONDITION_KEYS, CONDITIONS, type ConditionKey, isSessionKey, type ValueKind } from "../rules/conditions.ts";
import { ACTIONS, type Conditions, type RuleDefinition, TRIGGERS } from "../rules/rule.ts";

const about = <Schema extends z.ZodMiniType>(description: string, schema: Schema) =>
  schema.check(z.describe(description));
const optional = <Schema extends z.ZodMiniType>(description: string, schema: Schema) =>
  z.exactOptional(about(description, schema));
const some = <Item extends z.ZodMiniType>(item: Item) =>
  z.array(item).check(z.minLength(1, "Give it an item, or remove it."));
const text = z.string().check(z.regex(/\S/, "Give it some text."));

/** A stray space would keep a glob from ever matching. */
const trimmed = text.check(z.trim());

const readableBy = (read: (source: string) => unknown, schema = text) =>
  schema.check(
    z.superRefine((source, context) => {
      try {
        read(source);
      } catch (error) {
        if (!(error instanceof PatternError)) throw error;
        context.addIssue({ code: "custom", message: error.remedy, params: { cause: error.message } });
      }
    }),
  );

const scalar = z.union([readableBy(expandBraces, z.string()), z.number(), z.boolean()]);
const VALUES = {
  boolean: z.boolean(),
  count: z.int().check(z.gte(1)),
  regex: readableBy(parseRegex),
  globs: some(readableBy(expandBraces, trimmed)),
  paths: some(readableBy(pathGlobs, trimmed)),
  parameters: z.record(
    z.string(),
    z.union([scalar, z.array(scalar)], 'Give a text, a number, true or false. Write a nested key as "outer.inner".'),
  ),
} satisfies Record<Exclude<ValueKind & string, "files">, z.ZodMiniType>;

function fieldOf(key: ConditionKey) {
  const { takes, description } = CONDITIONS[key];
  if (takes === "files") return optional(description, changedFiles());
  return optional(description, typeof takes === "string" ? VALUES[takes] : some(z.enum(takes)));
}

function changedFiles(): z.ZodMiniType {
  const keys = ["path", "change", "content", "removed", "contains", "longerThan"] as const;
  const shape = Object.fromEntries(keys.map((key) => [key, fieldOf(key)]));
  const file = z.strictObject({ ...shape, unless: optional("Files that do not count.", some(z.strictObject(shape))) });
  return some(z.union([readableBy(pathGlobs, trimmed), file], 'Give a glob, or an object such as { "path": "*.go" }.'));
}

const fields = Object.fromEntries(CONDITION_KEYS.map((key) => [key, fieldOf(key)]));
const fieldsOf = (keys: readonly ConditionKey[]) => Object.fromEntries(keys.map((key) => [key, fields[key]]));

const needs = (isMet: (given: Record<string, unknown>) => boolean, cause: string, remedy: string) =>
  z.refine<object>((given) => isMet({ ...given }), { error: remedy, params: { cause } });
const hasAny = (given: object, keys: readonly string[]) => keys.some((key) => key in given);
const NO_CONDITION = "There is no condition here.";
const hasCondition = needs(
  (given) =>
    hasAny(given, [...CONDITION_KEYS, "any", "unless", "when", "requires"]) ||
    (Array.isArray(given.on) && given.on.every((trigger) => trigger === "stop" || trigger === "prompt")),
  NO_CONDITION,
  'Add "command", "path" or "pattern".',
);

/** What `unless` and `except` take. */
export const exceptionsSchema = z.array(z.strictObject(fields).check(hasCondition)) as z.ZodMiniType<Conditions[]>;
const unless = optional("Exceptions: conditions under which the rule does not fire.", exceptionsSchema);
const alternative = z.strictObject({ ...fields, unless }).check(hasCondition);

const when = z
  .strictObject(fieldsOf(CONDITION_KEYS.filter(isSessionKey)))
  .check(needs((given) => Object.keys(given).length > 0, NO_CONDITION, 'Add "branch", "changed" or "prompt".'));

const RUN_KEYS = ["flags", "args", "env", "cwd"] as const;
const requirement = z
  .strictObject({
    ...fieldsOf(["command", ...RUN_KEYS, "parameters", "changed"]),
    unless: optional("Ways to run the command that do not count.", exceptionsSchema),
    since: optional("Globs for the files whose change makes the command due again. By default, all.", VALUES.paths),
    anytime: optional("One success in the session is enough, whatever has changed since.", z.boolean()),
    fails: optional("The command must have been seen to fail.", z.boolean()),
    readOnly: optional("The command changes no tracked file, so a change while it runs makes it due.", z.boolean()),
    read: optional("Globs of which one matches a file that was read in this session.", VALUES.paths),
    tool: optional("A pattern for the name of a tool that was called in this session.", VALUES.regex),
  })
  .check(
    needs(
      (given) => hasAny(given, ["command", "changed", "read", "tool"]),
      "Nothing is required here.",
      'Add "command", "changed", "read" or "tool".',
    ),
    needs(
      (given) =>
        "command" in given ||
        !hasAny(given, [...RUN_KEYS, "unless", "fails", "readOnly", ...("tool" in given ? [] : ["since"])]),
      'These keys describe a "command", and there is none.',
      "Add it, or remove them.",
    ),
    needs(
      (given) => "tool" in given || !given.parameters,
      '"parameters" describes a "tool", and there is none.',
      "Add it.",
    ),
    needs((given) => !(given.anytime && given.since), '"anytime" and "since" contradict each other.', "Remove one."),
  );

const part = z.exactOptional(text);
const anyText = z.exactOptional(z.string());
const event = {
  bash: part,
  read: part,
  write: part,
  delete: part,
  fetch: part,
  tool: part,
  prompt: part,
  stop: anyText,
  content: anyText,
  old: anyText,
  input: z.exactOptional(z.record(z.string(), z.unknown())),
};
const textsOr = (shape: z.core.$ZodLooseShape) =>
  z.array(z.union([text, z.strictObject(shape)], 'Give a command, a path, or an object such as { "read": ".env" }.'));
const examples = textsOr({
  ...event,
  branch: optional("The branch that is checked out.", text),
  present: optional('The paths that "present" finds.', some(text)),
  history: optional("What came before, oldest first.", textsOr({ ...event, failed: z.exactOptional(z.boolean()) })),
});

/** The table of conditions gives both these keys and their types, which the compiler cannot follow. */
export const ruleSchema = z
  .strictObject({
    name: about("A short name, shown with each message.", text),
    description: optional("Why the rule exists.", z.string()),
    on: about(`What the rule watches: ${TRIGGERS.join(", ")}.`, some(z.enum(TRIGGERS))),
    ...fieldsOf(CONDITION_KEYS.filter((key) => !isSessionKey(key))),
    any: optional("Sets of conditions of which one must be met.", some(alternative)),
    unless,
    when: optional("Conditions on the session.", when),
    requires: optional("What must have happened. The rule fires unless all of it has.", some(requirement)),
    once: optional("Fire once a session, and again after compaction.", z.boolean()),
    action: about(`What happens: ${ACTIONS.join(", ")}.`, z.enum(ACTIONS)),
    message: about("What the agent is told: say what to do instead.", text),
    examples: optional(
      "Calls that test the rule.",
      z.strictObject({
        match: optional("The rule must fire on these.", examples),
        skip: optional("The rule must not fire on these.", examples),
      }),
    ),
  })
  .check(hasCondition) as z.ZodMiniObject & z.ZodMiniType<RuleDefinition>;

const names = (description: string) => optional(`The parameters that give ${description}.`, some(text));
export const toolSchema = z.strictObject({
  bash: names("a shell command"),
  powershell: names("a PowerShell command"),
  read: names("a file that is read"),
  write: names("a file that is replaced"),
  edit: names("a file that is changed in place"),
  delete: names("a file that is deleted"),
  fetch: names("a URL"),
  content: names("the text that is written"),
  cwd: names("the folder that the tool works in"),
} satisfies Record<keyof ToolMapping, unknown>);

/** What `enable`, `disable` and `except` can name. */
export const BUILT_IN_NAMES = BUILT_IN.flatMap(({ name, rules }) => [
  name,
  ...rules.map((rule) => rule.definition.name),
]);
const builtIn = z.enum(BUILT_IN_NAMES);

/** The keys of a settings file. Each of their items is valid or not by itself. */
export const keySchemas = {
  rules: about("Your own rules.", z.array(ruleSchema)),
  disable: about("Built-in rules or packs to turn off.", z.array(builtIn)),
  enable: about("Built-in rules or packs to turn on.", z.array(builtIn)),
  except: about("Exceptions to built-in rules or packs, by name.", z.partialRecord(builtIn, exceptionsSchema)),
  wrappers: about('Commands that run the rest of their words, such as "with-env".', z.array(text)),
  tools: about("What your own tools do, by their names.", z.record(z.string(), toolSchema)),
};
