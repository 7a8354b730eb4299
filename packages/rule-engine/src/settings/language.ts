import * as z from "zod/mini";
import { BUILT_IN_NAMES } from "../packs/index.ts";
import { expandBraces } from "../patterns/glob.ts";
import { parseRegex } from "../patterns/parse.ts";
import { pathGlobs } from "../patterns/path-glob.ts";
import { PatternError } from "../patterns/tree.ts";
import { ACTIONS, PLACES, type RuleDefinition, TRIGGERS } from "../rules/rule.ts";

const about = <Schema extends z.ZodMiniType>(description: string, schema: Schema) =>
  schema.check(z.describe(description));
const optional = <Schema extends z.ZodMiniType>(description: string, schema: Schema) =>
  z.exactOptional(about(description, schema));
const some = <Item extends z.ZodMiniType>(item: Item) =>
  z.array(item).check(z.minLength(1, "Give it an item, or remove it."));
const text = z.string().check(z.regex(/\S/, "Give it some text."));

const readableBy = (read: (source: string) => unknown) =>
  text.check(
    z.superRefine((source, context) => {
      try {
        read(source);
      } catch (error) {
        if (!(error instanceof PatternError)) throw error;
        context.addIssue({ code: "custom", message: error.remedy, params: { cause: error.message } });
      }
    }),
  );
const regex = readableBy(parseRegex);
const globs = some(readableBy(expandBraces));

const tests = {
  pattern: optional("A Python regular expression for the whole command, path, URL or tool name.", regex),
  command: optional('A program and its subcommands, such as "git stash drop".', globs),
  flags: optional("Flags of which the command has one.", globs),
  args: optional("Globs of which one matches an argument.", globs),
  path: optional("Globs for the file, read as in .gitignore.", some(readableBy(pathGlobs))),
  where: optional("Where the path lies.", some(z.enum(PLACES))),
  recursive: optional("Whether the call reaches into folders.", z.boolean()),
  content: optional("A regular expression found in the text that is written or passed.", regex),
  host: optional("Globs for the host that is fetched.", globs),
};

const CONDITION_KEYS = [...Object.keys(tests), "any", "unless"];
const hasCondition = z.refine<object>((given) => CONDITION_KEYS.some((key) => key in given), {
  error: 'Add "command", "path" or "pattern".',
  params: { cause: "There is no condition here." },
});

const exception = z.strictObject(tests).check(hasCondition);
const unless = optional("Exceptions: conditions under which the rule does not fire.", z.array(exception));
const alternative = z.strictObject({ ...tests, unless }).check(hasCondition);

const part = z.exactOptional(text);
const call = z.strictObject({
  bash: part,
  read: part,
  write: part,
  delete: part,
  fetch: part,
  tool: part,
  content: part,
});
const examples = z.array(z.union([text, call], 'Give a command, a path, or an object such as { "read": ".env" }.'));

export const ruleSchema = z
  .strictObject({
    name: about("A short name, shown with each message.", text),
    description: optional("Why the rule exists.", z.string()),
    on: about(`What the rule watches: ${TRIGGERS.join(", ")}.`, some(z.enum(TRIGGERS))),
    ...tests,
    any: optional("Sets of conditions of which one must hold.", some(alternative)),
    unless,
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
  .check(hasCondition) satisfies z.ZodMiniType<RuleDefinition>;

const builtIn = z.enum(BUILT_IN_NAMES);

/** The lists of a settings file. Each item is valid or not by itself. */
export const listSchemas = {
  rules: about("Your own rules.", z.array(ruleSchema)),
  disable: about("Built-in rules or packs to turn off.", z.array(builtIn)),
  enable: about("Built-in rules or packs to turn on.", z.array(builtIn)),
  wrappers: about('Commands that run the rest of their words, such as "with-env".', z.array(text)),
};
