import type { ParameterExpansionPart, ParameterOperation } from "unbash";
import { derivedFrom, either, GAP, hasWildcard, isLiteral, UNKNOWN, variants } from "../effects/marks.ts";
import { markWildcards, nameMatcher } from "../effects/wildcards.ts";
import type { Shell } from "./shell.ts";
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
    if (operation.operator.endsWith("?")) return value ?? UNKNOWN;
    if (operation.operator.endsWith("+")) return value === "" ? "" : operand;
    const result = value === undefined ? either([UNKNOWN, operand]) : value || operand;
    if (operation.operator.endsWith("=")) shell.set(parameter, result);
    return result;
  }
  const edit = editor(operation, shell);
  return either(Array.from(variants(value ?? UNKNOWN), (variant) => variant.split(GAP).map(edit).join(GAP)));
}

function valueAt(name: string, index: string | undefined, shell: Shell): string | undefined {
  if (name === "@" || name === "*") return shell.get("@");
  if (/^[1-9]\d*$/.test(name)) return valueAt("@", String(Number(name) - 1), shell);
  const value = shell.get(name);
  shell.recorder.budget.spend(value?.length ?? 0);
  if (value === undefined || index === "@" || index === "*" || (!index && !value.includes(GAP))) return value;
  const position = Number(index ?? 0);
  const items = Array.from(variants(value), (variant) => variant.split(GAP));
  return either(Number.isNaN(position) ? items.flat() : items.map((list) => list.at(position) ?? ""));
}

function editor(operation: ParameterOperation, shell: Shell): (value: string) => string {
  if (operation.type === "Remove") {
    const pattern = markWildcards(expandText(operation.operand, shell));
    return (value) => trim(value, pattern, operation.operator, shell);
  }
  if (operation.type !== "Replace") {
    runSubstitutions(operation, shell);
    return derivedFrom;
  }
  const pattern = markWildcards(expandText(operation.pattern, shell));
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
  shell.recorder.budget.spend(value.length ** 2);
  const matches = nameMatcher(pattern, true);
  const fromStart = operator.startsWith("#");
  const cuts = Array.from({ length: value.length + 1 }, (_, cut) => cut);
  if (operator === "##" || operator === "%") cuts.reverse();
  const cut = cuts.find((at) => matches(fromStart ? value.slice(0, at) : value.slice(at)));
  if (cut === undefined) return value;
  return fromStart ? value.slice(cut) : value.slice(0, cut);
}
