import type { Node } from "jsonc-parser";
import type { core } from "zod/mini";
import { prefilterOf } from "../rules/prefilter.ts";
import { TRIGGERS } from "../rules/rule.ts";
import { childOf, type Document, entriesOf, itemsOf, parseDocument } from "./document.ts";
import { BUILT_IN_NAMES, exceptionsSchema, keySchemas, ruleSchema, toolSchema } from "./language.ts";
import { fileProblem, type Problem } from "./problem.ts";
import { noSettings, type Origin, type Sections, type Settings } from "./settings.ts";
import { spellingOf } from "./spelling.ts";
import { type Fault, knownEntries, validate } from "./validate.ts";

const MAX_RULES = 5000;
const MAX_PROBLEMS = 200;
const OWN_KEYS = ["$schema", ...Object.keys(keySchemas)];
/** The section in which a project can refuse to have its code sent out. */
const OPT_OUT_SECTION = "review";

const HARMLESS = { off: "nothing", mayHideOptOut: false } as const;

interface Reading {
  readonly origin: Origin;
  readonly document: Document;
  readonly settings: Settings;
}

/** Reads a settings object, a bare list of rules or a single rule. A fault turns off as little as it can. */
export function readSettings(text: string, origin: Origin, sections: Sections = {}): Settings {
  const off = (cause: string, remedy: string) => noSettings(fileProblem(origin.file, cause, remedy));
  const document = parseDocument(origin.file, text);
  if ("cause" in document) return noSettings(document);
  const { root } = document;
  if (!root) return noSettings();
  if (!root.children) return off("It contains neither settings nor rules.", 'Write { "rules": [ ] }.');

  const reading = { origin, document, settings: noSettings() };
  const rules = hasOnlyRules(root) ? itemsOf(root) : readKeys(root, sections, reading);
  if (rules.length > MAX_RULES) return off(`It has more than ${MAX_RULES} rules.`, "Merge or remove some.");
  for (const rule of rules) readRule(rule, reading);

  const problems = reading.settings.problems.toSorted((a, b) => a.line - b.line || a.column - b.column);
  const firstOptOut = problems.find((problem) => problem.mayHideOptOut);
  return {
    ...reading.settings,
    problems: problems.filter((problem, at) => at < MAX_PROBLEMS || problem === firstOptOut),
  };
}

/** Whether the file is a bare list or a single rule. */
export function hasOnlyRules(root: Node): boolean {
  if (root.type === "array") return true;
  const keys = entriesOf(root).map(({ key }) => key);
  const ruleKeys = keys.filter((key) => spellingOf(key, Object.keys(ruleSchema.shape)));
  return !childOf(root, "rules") && ruleKeys.length > keys.length / 2;
}

/** Reads all but the rules, and gives their nodes. */
function readKeys(root: Node, sections: Sections, reading: Reading): Node[] {
  const keyFaults: Fault[] = [];
  const entries = knownEntries(root, [...OWN_KEYS, ...Object.keys(sections)], keyFaults);
  for (const fault of keyFaults) {
    const meant = fault.suggestion ?? OPT_OUT_SECTION;
    report([fault], { off: "nothing", mayHideOptOut: meant === "rules" || meant === OPT_OUT_SECTION }, reading);
  }
  for (const [key, node] of entries) {
    const schema = sections[key];
    if (schema) {
      const { value, faults } = validate(node, schema, key);
      if (value !== undefined) reading.settings.sections[key] = value;
      report(faults, { section: key, off: "section", mayHideOptOut: key === OPT_OUT_SECTION }, reading);
    } else if (key === "disable" || key === "enable" || key === "wrappers") {
      for (const item of itemsOf(node)) {
        const { value, faults } = validate(item, keySchemas[key].def.element, key);
        if (value !== undefined) reading.settings[key].push(value);
        report(faults, HARMLESS, reading);
      }
    } else if (key === "except") {
      Object.assign(reading.settings.except, readEntries(key, node, exceptionsSchema, reading, BUILT_IN_NAMES));
    } else if (key === "tools") {
      Object.assign(reading.settings.tools, readEntries(key, node, toolSchema, reading));
    }
  }
  return entries.flatMap(([key, node]) => (key === "rules" ? itemsOf(node) : []));
}

/** The valid entries of an object whose keys are names. Each is valid or not by itself. */
function readEntries(key: string, node: Node, schema: core.$ZodType, reading: Reading, names?: readonly string[]) {
  const faults = node.type === "object" ? [] : validate(node, keySchemas.tools, key).faults;
  const entries = knownEntries(node, names ?? entriesOf(node).map((entry) => entry.key), faults).flatMap(
    ([name, item]) => {
      const result = validate(item, schema, name);
      faults.push(...result.faults);
      return result.value === undefined ? [] : [[name, result.value]];
    },
  );
  report(faults, HARMLESS, reading);
  return Object.fromEntries(entries);
}

function readRule(node: Node, reading: Reading): void {
  const { value: definition, faults } = validate(node, ruleSchema, "rules");
  if (definition) {
    const { scope, file, folder } = reading.origin;
    const source = { scope, file, ...reading.document.positionOf(node.offset) };
    reading.settings.rules.push({ definition, source, folder, ...prefilterOf(definition) });
    return;
  }
  const name = childOf(node, "name")?.value;
  report(
    faults,
    { ...(typeof name === "string" && { rule: name }), off: "rule", mayHideOptOut: mayHideOptOut(node) },
    reading,
  );
}

/** Only a rule that plainly watches something else is known not to be a `read` rule. */
function mayHideOptOut(rule: Node): boolean {
  const entries = entriesOf(rule);
  const watched = entries.flatMap(({ key, value }) => (spellingOf(key, ["on"]) ? itemsOf(value) : []));
  return (
    watched.length === 0 ||
    watched.some(({ value }) => (spellingOf(String(value), TRIGGERS) ?? "read") === "read") ||
    entries.some(({ key }) => spellingOf(key, [OPT_OUT_SECTION]))
  );
}

function report(
  faults: Fault[],
  effect: Pick<Problem, "rule" | "section" | "off" | "mayHideOptOut">,
  reading: Reading,
) {
  const { origin, document, settings } = reading;
  for (const { node, ...fault } of faults) {
    settings.problems.push({ file: origin.file, ...document.positionOf(node.offset), ...fault, ...effect });
  }
}
