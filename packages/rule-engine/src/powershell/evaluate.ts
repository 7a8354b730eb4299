import { either } from "../effects/choices.ts";
import { derivedFrom, GAP, isLiteral, UNKNOWN } from "../effects/placeholders.ts";
import type { Shell } from "../programs/shell.ts";
import { callMethod, replaced } from "./methods.ts";
import { followBlock, runScript, runStatement } from "./statements.ts";
import type { Expression, Step } from "./syntax.ts";
import { captured, itemsOf } from "./values.ts";
import { getVariable, propertyOf } from "./variables.ts";

/** The value of an expression. The commands in it are followed on the way. */
export function evaluate(node: Expression, shell: Shell): string {
  const value = valueOfNode(node, shell);
  shell.budget.spend(value.length);
  return value;
}

function valueOfNode(node: Expression, shell: Shell): string {
  const { flow } = shell.recorder;
  switch (node.type) {
    case "text":
      return node.text;
    case "string":
      return node.parts.map((part) => evaluate(part, shell).replaceAll(GAP, " ")).join("");
    case "variable":
      return getVariable(node.name, shell);
    case "group":
      return captured(flow.aside(() => runScript(node.script, shell)));
    case "list":
      return node.items.flatMap((item) => itemsOf(evaluate(item, shell), shell)).join(GAP);
    case "table":
      return derivedFrom(entriesOf(node, shell).join());
    case "class":
      return UNKNOWN;
    // Where a block goes is not known, so it is taken to run.
    case "block":
      return derivedFrom(flow.aside(() => followBlock(node, shell.fork(), UNKNOWN)));
    case "steps": {
      const owner = node.first.type === "class" ? node.first.name : "";
      return node.steps.reduce(
        (value, step, index) => apply(step, value, index === 0 ? owner : "", shell),
        evaluate(node.first, shell),
      );
    }
  }
}

export function entriesOf({ entries }: Expression & { type: "table" }, shell: Shell): [key: string, value: string][] {
  const { flow } = shell.recorder;
  return entries.map(([key, value]) => [evaluate(key, shell), captured(flow.aside(() => runStatement(value, shell)))]);
}

function apply({ operator, operands }: Step, value: string, owner: string, shell: Shell): string {
  shell.budget.spend(value.length);
  if (!operands) return propertyOf(value, operator.slice(1), shell);
  const args = operands.map((operand) => evaluate(operand, shell));
  const [right = ""] = args;
  if (/^\.\w/.test(operator)) return callMethod({ name: owner + operator, self: value, args, shell });
  if (operator === "[]") {
    const items = itemsOf(value, shell);
    return (isLiteral(value + right) && items.at(Number(right))) || either(items, shell.budget);
  }
  if (operator === "[void]") return "";
  if (operator.startsWith("[") || operator === ",") return value;
  if (operator === "+" && args.length > 0) return value + (value.includes(GAP) ? GAP : "") + right;
  if (operator === "-join") return value.split(GAP).join(right.slice(0, 16));
  if (operator === "-f") return value.replace(/\{(\d+)[^{}]*\}/g, (_, index) => right.split(GAP)[index] ?? UNKNOWN);
  if (/^-[ci]?replace$/.test(operator)) return replaced(derivedFrom(value), "", right.split(GAP)[1] ?? "");
  if (/^[?:]/.test(operator)) return either([value, right], shell.budget);
  // On a list, a comparison gives the items that pass it.
  return /^-(?:not|and|or|\w*contains|\w*in|is\w*)$|^!$/.test(operator) ? UNKNOWN : derivedFrom(value + right);
}
