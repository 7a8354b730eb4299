import type { AndOr, Case, CompoundList, For, If, Select, TestCommand } from "unbash";
import { either, mapVariants, variants } from "../effects/choices.ts";
import type { Outcome } from "../effects/flow.ts";
import { GAP, hasWildcard, UNKNOWN } from "../effects/placeholders.ts";
import { narrowed } from "../effects/wildcards.ts";
import { test } from "../programs/builtins.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { runList, runNode } from "./statements.ts";
import { expandText, expandWords, runSubstitutions } from "./words.ts";

const MAX_UNROLLED = 32;
/** A value that stands for every name in a folder is shorter than this, with its alternatives. */
const MAX_NARROWED = 64;

/** `[ … ] && command` is a short `if`. */
export function isConditional({ commands: [first], operators }: AndOr): boolean {
  const isTest =
    first?.type === "TestCommand" || (first?.type === "Command" && /^(?:\[|test)$/.test(first.name?.value ?? ""));
  return isTest && !operators.includes("||");
}

export function runGuarded(node: AndOr, shell: Shell, stdin: Stdin): string {
  const branch = narrowVariables(comparisonIn(node.commands[0], shell), shell.fork());
  const output = runAndOr(node, branch, stdin);
  shell.merge([branch, shell.fork()]);
  return output;
}

/** For variables and folders, other commands are taken to succeed, so what follows `||` is a branch. */
export function runAndOr({ commands, operators }: AndOr, shell: Shell, stdin: Stdin): string {
  const { flow } = shell.recorder;
  const start = shell.cwd;
  let output = "";
  for (const [index, command] of commands.entries()) {
    const operator = operators[index - 1];
    const fallback = operator === "||" ? shell.fork() : undefined;
    // If a `cd` on the left failed, the shell is still where it started.
    if (fallback && index === 1) fallback.cwd = start;
    const run = () => runNode(command, fallback ?? shell, stdin);
    output += flow.after(operator, index < operators.length ? () => flow.condition(run) : run);
    if (!fallback) continue;
    if (shell.cwd !== start) fallback.cwd = shell.cwd;
    shell.merge([shell.fork(), fallback]);
  }
  shell.exited = false;
  return output;
}

export function runIf(node: If, shell: Shell, stdin: Stdin): string {
  const { flow } = shell.recorder;
  let output = "";
  const branches = [node, ...node.elif].map(({ clause, then }): Branch => {
    output += flow.condition(() => runList(clause, shell, stdin));
    const { ok, failed } = flow.outcome;
    flow.outcome = { failed };
    return { body: then, start: { ok }, compared: comparisonIn(clause, shell) };
  });
  return output + runBranches([...branches, { body: node.else, start: flow.outcome }], shell, stdin);
}

export function runCase({ word, items }: Case, shell: Shell, stdin: Stdin): string {
  for (const part of [word, ...items.flatMap((item) => item.pattern)]) runSubstitutions(part, shell);
  const start = shell.recorder.flow.outcome;
  const branches = items.map(({ body, pattern }) => ({
    body,
    start,
    compared: pattern[0]?.text === "*" ? "" : word.text,
  }));
  return runBranches([...branches, { start }], shell, stdin);
}

/** The text of a condition, if it tests for a match with `=`, `==` or `=~`. */
function comparisonIn(condition: { pos: number; end: number } | undefined, { script }: Shell): string {
  const text = script.slice(condition?.pos, condition?.end);
  return text.includes(" =") ? text : "";
}

interface Branch {
  readonly body?: CompoundList | undefined;
  readonly start: Outcome;
  /** What it was chosen by. In a loop over `*`, only some of the names get into it. */
  readonly compared?: string;
}

function runBranches(branches: readonly Branch[], shell: Shell, stdin: Stdin): string {
  const { flow } = shell.recorder;
  const forks: Shell[] = [];
  const output = flow.alternatives(
    branches.map(({ body, start, compared }) => () => {
      const fork = narrowVariables(compared, shell.fork());
      forks.push(fork);
      flow.outcome = start;
      if (body?.commands.length) return runList(body, fork, stdin);
      flow.outcome = { ok: flow.known };
      return "";
    }),
  );
  shell.merge(forks);
  return output;
}

function narrowVariables(text: string | undefined, shell: Shell): Shell {
  for (const [, name = ""] of text?.matchAll(/\$\{?(\w+)/g) ?? []) {
    const value = shell.get(name) ?? "";
    if (value.length < MAX_NARROWED && hasWildcard(value)) shell.set(name, mapVariants(value, shell.budget, narrowed));
  }
  return shell;
}

/** A short loop is followed once for each value. A long one is followed once, with all of them. */
export function runFor({ name, wordlist, body }: For | Select, shell: Shell, stdin: Stdin): string {
  const lists = wordlist
    ? expandWords(wordlist, shell)
    : variants(shell.get("@") ?? UNKNOWN, shell.budget).map((list) => list.split(GAP));
  const values = lists.length > 1 ? [...new Set(lists.flat())] : lists.flat();
  const { session, recorder } = shell;
  const { repeats } = session;
  const unrolled =
    repeats * values.length <= MAX_UNROLLED && recorder.budget.affords(values.length * (body.end - body.pos));
  if (unrolled) session.repeats *= values.length || 1;
  const { known } = recorder.flow;
  let output = "";
  for (const value of unrolled && values.length > 0 ? values : [either(values, shell.budget) || UNKNOWN]) {
    shell.set(name.value, value);
    recorder.flow.reset(known);
    output += runList(body, shell, stdin);
  }
  session.repeats = repeats;
  return output;
}

/** A loop may not run at all, or end early, so it proves nothing. */
export function inLoop({ recorder: { flow } }: Shell, loop: () => string): string {
  const { known } = flow;
  const output = loop();
  flow.outcome = { ok: known, failed: known };
  return output;
}

export function runTest(node: TestCommand, shell: Shell): string {
  const { expression } = node;
  const tested = expression.type === "TestNot" ? expression.operand : expression;
  shell.recorder.flow.reset();
  if (tested.type === "TestUnary")
    test([...(tested === expression ? [] : ["!"]), tested.operator, expandText(tested.operand, shell)], shell);
  else {
    runSubstitutions(node, shell);
    const written = shell.script.slice(node.pos, node.end).matchAll(/\$\{?(\w+)/g);
    test(
      Array.from(written, ([, name = ""]) => shell.get(name) ?? shell.unknown(name)),
      shell,
    );
  }
  return "";
}
