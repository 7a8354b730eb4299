import type { ParameterExpansionPart, ParameterOperation } from "unbash";
import { either, mapVariants, variants, withoutFirst } from "../effects/choices.ts";
import { derivedFrom, GAP, hasWildcard, isLiteral, UNKNOWN, UNSET, withoutNotes } from "../effects/placeholders.ts";
import { encodeWildcards, nameMatcher } from "../effects/wildcards.ts";
import type { Shell } from "../programs/shell.ts";
import { expandText, runSubstitutions } from "./words.ts";

/** Trimming tries every cut, so it is only done on values of about a path's length. */
const MAX_TRIMMED = 256;

/** The value of `$name`. */
export function lookUp(name: string, shell: Shell): string {
  return valueAt(name, undefined, shell) ?? shell.unknown(name);
}

/** The value of `${…}`. */
export function expandParameter({ parameter, prefix, index, operation }: ParameterExpansionPart, shell: Shell): string {
  const value = valueAt(parameter, index && expandText(index, shell), shell);
  if (prefix === "!" && value && !index && !operation) return lookUp(value, shell);
  if (!operation) return prefix ? UNKNOWN : (value ?? shell.unknown(parameter));

  if (operation.type === "Default") {
    const operand = expandText(operation.operand, shell);
    const orElse = (text: string, fallback: string) =>
      mapVariants(text, shell.budget, (variant) => variant || fallback);
    if (operation.operator.endsWith("?")) {
      // The script ends here if it is empty.
      if (value === undefined || value.includes(UNSET)) shell.set(parameter, UNKNOWN);
      return orElse(value?.includes(UNSET) ? withoutNotes(value) : (value ?? UNKNOWN), UNKNOWN);
    }
    if (operation.operator.endsWith("+")) return value === "" ? "" : operand;
    if (value !== undefined && !operation.operator.startsWith(":")) return value;
    const result = value === undefined ? either([UNKNOWN, operand], shell.budget) : orElse(value, operand);
    if (operation.operator.endsWith("=")) shell.set(parameter, result);
    return result;
  }
  const from = parameter === "@" && operation.type === "Slice" && !operation.length && Number(operation.offset.text);
  if (value && from && from > 0) return withoutFirst(from - 1, value, shell.budget);
  const edit = editor(operation, shell);
  if (value === undefined) return shell.unknown(parameter);
  return mapVariants(value, shell.budget, (variant) => variant.split(GAP).map(edit).join(GAP));
}

function valueAt(name: string, index: string | undefined, shell: Shell): string | undefined {
  if (name === "?") return shell.status(shell.recorder.flow.outcome);
  if (name === "@" || name === "*") return itemOf(shell.get("@"), name, shell);
  if (/^[1-9]\d*$/.test(name)) return itemOf(shell.get("@"), String(Number(name) - 1), shell);
  return itemOf(shell.get(name), index ?? "0", shell);
}

/** Every value is an array. An index that cannot be known may be any. */
function itemOf(array: string | undefined, index: string, { budget }: Shell): string | undefined {
  budget.spend(array?.length ?? 0);
  if (array === undefined || index === "@" || (index === "0" && !array.includes(GAP))) return array;
  if (index === "*") return array.replaceAll(GAP, " ");
  const position = Number(index);
  const lists = variants(array, budget).map((variant) => variant.split(GAP));
  return either(Number.isNaN(position) ? lists.flat() : lists.map((list) => list.at(position) ?? ""), budget);
}

function editor(operation: ParameterOperation, shell: Shell): (value: string) => string {
  if (operation.type === "Remove") {
    const pattern = encodeWildcards(expandText(operation.operand, shell));
    return (value) => trim(value, pattern, operation.operator, shell);
  }
  if (operation.type !== "Replace") {
    runSubstitutions(operation, shell);
    return derivedFrom;
  }
  const pattern = encodeWildcards(expandText(operation.pattern, shell));
  const replacement = expandText(operation.replacement, shell);
  return (value) => {
    if (!isLiteral(value + pattern) || value.length > MAX_TRIMMED) return derivedFrom(value);
    if (operation.operator === "/") return value.replace(pattern, () => replacement);
    return operation.operator === "//" ? value.split(pattern).join(replacement) : UNKNOWN;
  };
}

function trim(value: string, pattern: string, operator: string, shell: Shell): string {
  const isShape = isLiteral(value) || hasWildcard(value);
  if (!isShape || value.length + pattern.length > MAX_TRIMMED) return derivedFrom(value);
  shell.budget.spend(value.length ** 2);
  const matches = nameMatcher(pattern, true);
  const fromStart = operator.startsWith("#");
  const cuts = Array.from({ length: value.length + 1 }, (_, cut) => cut);
  if (operator === "##" || operator === "%") cuts.reverse();
  const cut = cuts.find((at) => matches(fromStart ? value.slice(0, at) : value.slice(at)));
  if (cut === undefined) return value;
  return fromStart ? value.slice(cut) : value.slice(0, cut);
}
