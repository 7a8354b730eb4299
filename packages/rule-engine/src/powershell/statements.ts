import { either } from "../effects/choices.ts";
import type { Outcome } from "../effects/flow.ts";
import {
  derivedFrom,
  GAP,
  isLiteral,
  noteIndexes,
  noteValues,
  STATUS,
  UNKNOWN,
  UNSET,
} from "../effects/placeholders.ts";
import { leave } from "../programs/builtins.ts";
import { pipe } from "../programs/pipeline.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { define, runStage } from "./commands.ts";
import { entriesOf, evaluate } from "./evaluate.ts";
import { parseScript } from "./parse-statements.ts";
import { Scanner } from "./scanner.ts";
import type { Block, Expression, Script, Statement } from "./syntax.ts";
import { captured, itemsOf } from "./values.ts";
import { getVariable, setVariable } from "./variables.ts";

type Node<Type> = Statement & { type: Type };

/** Parses and follows a script, and gives what it would print. */
export function runPowerShell(text: string, shell: Shell, _stdin: Stdin): string {
  shell.budget.spend(text.length);
  const scanner = new Scanner(text, shell.budget);
  const script = parseScript(scanner);
  if (scanner.error) {
    const cause = isLiteral(text) ? "it has a syntax error" : "it runs text that is only partly known";
    shell.recorder.incomplete ??= `${cause} (${scanner.error})`;
  }
  return runScript(script, shell);
}

export function runScript(script: Script, shell: Shell): string {
  return shell.budget.nested(() => script.map((statement) => runListed(statement, shell)).join(""));
}

/** A `cd` that fails does not end the script, which then carries on where it was. */
function runListed(statement: Statement, shell: Shell): string {
  const { cwd } = shell;
  const output = runStatement(statement, shell);
  if (shell.cwd !== cwd && shell.isInMissingFolder()) shell.otherCwd = cwd;
  return output;
}

/** Follows a script block, in which `$_` is the item. */
export function followBlock({ script }: Block, shell: Shell, item?: string): string {
  const outer = getVariable("_", shell);
  if (item) setVariable("_", item, shell);
  const output = runScript(script, shell);
  setVariable("_", outer, shell);
  return output;
}

export function runStatement(node: Statement, shell: Shell): string {
  const { flow } = shell.recorder;
  shell.budget.spend(0);
  switch (node.type) {
    case "pipeline":
      if (!node.background) return shell.inEachFolder((inFolder) => runPipeline(node, inFolder));
      return withoutProof(shell, () => runPipeline(node, shell.fork()));
    case "chain":
      return runChain(node, shell);
    case "assignment":
      return assign(node, shell) ?? "";
    case "if":
      return runIf(node, shell);
    case "foreach":
      return withoutProof(shell, () => {
        const items = itemsOf(captured(runScript(node.items, shell)), shell);
        setVariable(node.variable, either(items, shell.budget) || UNKNOWN, shell);
        return runScript(node.body, shell);
      });
    case "function":
      define(node.name, node.body, shell);
      return "";
    case "control":
      return node.parts.map((part) => withoutProof(shell, () => runPart(part, shell))).join("");
    case "jump": {
      const value = flow.aside(() => (node.value ? runStatement(node.value, shell) : ""));
      const code = node.keyword === "throw" ? "1" : node.keyword === "exit" ? value.trim() : "0";
      leave(node.keyword === "throw" ? "exit" : node.keyword, code, shell);
      return value;
    }
  }
}

/** Follows a body, or a condition, whose value is not printed. */
function runPart(part: Expression, shell: Shell): string {
  if (part.type === "block") return followBlock(part, shell);
  evaluate(part, shell);
  return "";
}

/** Follows what may not run at all, or may be cut short. */
function withoutProof(shell: Shell, step: () => string): string {
  const { flow } = shell.recorder;
  const { known } = flow;
  const output = step();
  flow.outcome = { ok: known, failed: known };
  shell.exited = false;
  setVariable("LASTEXITCODE", UNKNOWN, shell);
  return output;
}

function runPipeline({ stages }: Node<"pipeline">, shell: Shell): string {
  const [only] = stages;
  if (stages.length > 1)
    return pipe(
      stages.map((stage) => (piped) => runStage(stage, shell, piped)),
      shell.recorder,
      undefined,
    );
  const output = only ? runStage(only, shell, undefined) : "";
  if (!only?.args) shell.recorder.flow.reset();
  return output;
}

function runChain({ pipelines, operators }: Node<"chain">, shell: Shell): string {
  const { flow } = shell.recorder;
  return pipelines
    .map((pipeline, index) => flow.after(operators[index - 1], () => runStatement(pipeline, shell)))
    .join("");
}

function assign({ target, operator, value }: Node<"assignment">, shell: Shell): undefined {
  // Past the casts in `[string]$name`, or to the variable whose member is set.
  const variable = target.type === "steps" ? target.first : target;
  if (variable.type !== "variable") return void runStatement(value, shell);
  const { name } = variable;
  const table = expressionIn([value]);
  if (table?.type === "table" && target === variable) {
    const entries = entriesOf(table, shell);
    for (const [key, item] of entries) setVariable(`${name}.${key}`, item, shell);
    shell.set(`keys:${name.toLowerCase()}`, entries.map(([key]) => key).join(GAP));
    return setVariable(name, derivedFrom(entries.join()), shell);
  }
  const result = captured(runStatement(value, shell));
  const isWhole = target.type !== "steps" || target.steps.every((step) => /^\[\w/.test(step.operator));
  if (isWhole && operator === "=") return setVariable(name, result, shell);
  const before = getVariable(name, shell);
  return setVariable(
    name,
    isWhole && operator === "+=" ? (before && before + GAP) + result : derivedFrom(before + result),
    shell,
  );
}

function runIf({ arms }: Node<"if">, shell: Shell): string {
  const { flow } = shell.recorder;
  const forks: Shell[] = [];
  const steps = arms.map(({ condition, body }) => {
    const { ok, failed } = condition ? runCondition(condition, shell) : { ok: flow.known, failed: undefined };
    flow.outcome = { failed };
    return () => {
      const fork = shell.fork();
      forks.push(fork);
      flow.outcome = { ok };
      return runScript(body, fork);
    };
  });
  const output = flow.alternatives(steps);
  shell.merge(forks);
  setVariable("LASTEXITCODE", UNKNOWN, shell);
  return output;
}

/** The expression that is all of a script. */
function expressionIn([statement, other]: Script): Expression | undefined {
  const [stage, next] = statement?.type === "pipeline" && !other ? statement.stages : [];
  return stage?.args || next ? undefined : stage?.head;
}

/** Follows a condition, and gives what is certain if it is true and if it is false. */
function runCondition(script: Script, shell: Shell): Outcome {
  const { flow } = shell.recorder;
  const node = expressionIn(script);
  if (node) return truthOf(node, shell);
  runScript(script, shell);
  // Other commands are true by what they print, and not by their status.
  const { known, outcome } = flow;
  const [statement] = script;
  const isPathTest = statement?.type === "pipeline" && /^Test-Path [^|]*$/i.test(statement.stages.at(-1)?.source ?? "");
  if (isPathTest) checked(statement.stages[0]?.source ?? "", shell);
  return isPathTest ? outcome : { ok: known, failed: known };
}

function truthOf(node: Expression, shell: Shell): Outcome {
  const { flow } = shell.recorder;
  const opposite = ({ ok, failed }: Outcome) => ({ ok: failed, failed: ok });
  if (node.type === "group") return runCondition(node.script, shell);
  if (node.type === "variable" && node.name === "?") return flow.outcome;
  const [step, other] = node.type === "steps" ? node.steps : [];
  const first = node.type === "steps" ? node.first : node;
  if (/^(?:!|-not)$/.test(step?.operator ?? "") && !other) return opposite(truthOf(first, shell));

  const value = first.type === "variable" ? getVariable(first.name, shell) : "";
  const status = shell.session.statuses[noteIndexes(STATUS, value)[0] ?? -1];
  const [operand] = step?.operands ?? [];
  if (status && !step) return opposite(status);
  if (status && !other && operand?.type === "text" && operand.text === "0" && /^-(?:eq|ne)$/.test(step?.operator ?? ""))
    return step?.operator === "-eq" ? status : opposite(status);
  evaluate(node, shell);
  if (first.type === "variable") checked(`$${first.name}`, shell);
  return { ok: flow.known, failed: flow.known };
}

/** A variable that a script tests is not empty by accident. */
function checked(source: string, shell: Shell): void {
  for (const [, name = ""] of source.matchAll(/\$([\w:]+)/g)) {
    if (noteValues(UNSET, getVariable(name, shell)).length > 0) setVariable(name, UNKNOWN, shell);
  }
}
