import { getNodeValue, type Node } from "jsonc-parser";
import { type core, globalRegistry, safeParse } from "zod/mini";
import { isSessionKey } from "../rules/conditions.ts";
import { childOf, entriesOf, itemsOf } from "./document.ts";
import { type Problem, quote } from "./problem.ts";
import { respell, spellingOf } from "./spelling.ts";

/** What is wrong at one node. */
export interface Fault extends Pick<Problem, "cause" | "remedy" | "suggestion"> {
  readonly node: Node;
}

/** Checks a node against a schema. The value is there only when there is no fault. */
export function validate<Schema extends core.$ZodType>(
  node: Node,
  schema: Schema,
  label: string,
): { value: core.output<Schema> | undefined; faults: Fault[] } {
  const faults: Fault[] = [];
  const result = safeParse(schema, tidy(node, schema, faults), { reportInput: true });
  const misspelt = faults.map((fault) => fault.suggestion);
  for (const issue of result.error?.issues ?? []) {
    // A misspelt key also makes the right one go missing, and may fail a check of the object around it.
    const isMissing = issue.input === undefined && misspelt.includes(String(issue.path.at(-1)));
    const isAround = misspelt.length > 0 && issue.code === "custom" && typeof issue.input === "object";
    if (!isMissing && !isAround) faults.push(faultOf(issue, node, schema, label));
  }
  return { value: faults.length === 0 ? result.data : undefined, faults };
}

const underWhen = (key: string) => ({ remedy: `Put it under "when", as in "when": { ${quote(key)}: … }.` });

/** The entries of an object under their right spellings. Unknown and repeated keys are faults; nulls are left out. */
export function knownEntries(node: Node, known: readonly string[], faults: Fault[]): [string, Node][] {
  const seen = new Set<string>();
  return entriesOf(node).flatMap(({ key: written, keyNode, value }): [string, Node][] => {
    const key = spellingOf(written, known);
    if (key === undefined) {
      const remedy = known.includes("when") && isSessionKey(written) ? underWhen(written) : respell(written, known);
      faults.push({ node: keyNode, cause: `${quote(written)} is not a known key.`, ...remedy });
      return [];
    }
    if (seen.has(key)) faults.push({ node: keyNode, cause: `${quote(key)} is given twice.`, remedy: "Merge the two." });
    seen.add(key);
    return value.type === "null" ? [] : [[key, value]];
  });
}

/** The value as the schema spells it: keys and words in their own letter case, and lists for single items. */
function tidy(node: Node, schema: core.$ZodType | undefined, faults: Fault[]): unknown {
  const def = schema && definitionOf(schema);
  if (def?.type === "array") return itemsOf(node).map((item) => tidy(item, def.element, faults));
  if (def?.type === "enum" && node.type === "string") {
    return spellingOf(node.value, Object.values(def.entries).map(String)) ?? node.value;
  }
  if (node.type !== "object") return getNodeValue(node);
  if (def?.type === "union") {
    const objects = def.options.filter((option) => definitionOf(option).type === "object");
    return tidy(node, objects.length === 1 ? objects[0] : undefined, faults);
  }
  if (def?.type !== "object" || (def.catchall && definitionOf(def.catchall).type !== "never"))
    return getNodeValue(node);
  const entries = knownEntries(node, Object.keys(def.shape), faults);
  return Object.fromEntries(entries.map(([key, value]) => [key, tidy(value, def.shape[key], faults)]));
}

function definitionOf(schema: core.$ZodType): core.$ZodTypes["_zod"]["def"] {
  const { def } = (schema as core.$ZodTypes)._zod;
  if ("innerType" in def) return definitionOf(def.innerType);
  return def.type === "pipe" ? definitionOf(def.in) : def;
}

function faultOf(issue: core.$ZodIssue, root: Node, schema: core.$ZodType, label: string): Fault {
  const node = issue.path.reduce((outer: Node, step) => childOf(outer, step) ?? outer, root);
  const key = issue.path.findLast((step) => typeof step === "string") ?? label;
  if (issue.input === undefined) {
    const def = definitionOf(schema);
    const field = def.type === "object" && def.shape[key];
    const about = field && globalRegistry.get(field)?.description;
    return { node, cause: `${quote(key)} is missing.`, remedy: about ? `Add it. ${about}` : "Add it." };
  }
  const cause = (issue.code === "custom" && issue.params?.cause) || `${quote(key)} cannot be ${quote(issue.input)}.`;
  if (issue.code !== "invalid_value") return { node, cause, remedy: remedyFor(issue) };
  return { node, cause, ...respell(typeof issue.input === "string" ? issue.input : "", issue.values.map(String)) };
}

const TYPES: Record<string, string> = {
  string: "text in quotes",
  boolean: "true or false, without quotes",
  number: "a number, without quotes",
  int: "a whole number",
  object: "an object in { }",
};

/** A message that a schema's author wrote is the remedy; zod's own say too little. */
function remedyFor(issue: core.$ZodIssue): string {
  if (!/^(?:Invalid|Too (?:small|big))/.test(issue.message)) return issue.message;
  if (issue.code === "invalid_type") return `Give it ${TYPES[issue.expected] ?? `a value of type ${issue.expected}`}.`;
  if (issue.code !== "too_small" && issue.code !== "too_big") return "Correct or remove it.";
  const measure = issue.origin === "string" || issue.origin === "array" ? "length" : "value";
  if (issue.code === "too_big")
    return `Give it a ${measure} ${issue.inclusive ? "of at most" : "below"} ${issue.maximum}.`;
  return `Give it a ${measure} ${issue.inclusive ? "of at least" : "above"} ${issue.minimum}.`;
}
