import {
  type AndOr,
  type Case,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Select,
  type TestCommand,
} from "unbash";
import { either, mapVariants, variants } from "../effects/choices.ts";
import type { Outcome } from "../effects/flow.ts";
import { tooDeep } from "../effects/limits.ts";
import { GAP, hasWildcard, isLiteral, UNKNOWN } from "../effects/placeholders.ts";
import { narrowed } from "../effects/wildcards.ts";
import { test } from "../programs/builtins.ts";
import { pipe } from "../programs/pipeline.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { runCommand } from "./command.ts";
import { redirected } from "./redirections.ts";
import { expandText, expandWords, runSubstitutions } from "./words.ts";
import { fromZsh } from "./zsh.ts";

const MAX_UNROLLED = 32;
/** Commands that neither make a folder nor end the script, and how many of them may open a call. */
const INERT = ["cd", "pushd", "[", "test", "true", "echo", "ls", "pwd"];
const MAX_OPENING = 8;
/** A value that stands for every name in a folder is shorter than this, with its alternatives. */
const MAX_NARROWED = 64;

/** Parses and follows a script. Like all that follows a command, it gives what would be printed. */
export function runText(text: string, shell: Shell, stdin: Stdin): string {
  shell.budget.spend(text.length);
  const script = parse(text);
  return script.errors?.length ? runInvalid(text, shell, stdin) : runParsed(script, text, shell, stdin);
}

/** Follows the script of a substitution. */
export function runScript(script: ParsedScript, shell: Shell): string {
  const text = script.source ?? shell.script;
  return script.errors?.length
    ? runInvalid(text.slice(script.pos, script.end), shell, undefined)
    : runParsed(script, text, shell, undefined);
}

function runParsed(script: ParsedScript, text: string, shell: Shell, stdin: Stdin): string {
  const outer = shell.script;
  shell.script = text;
  const output = runList(script, shell, stdin);
  shell.script = outer;
  return output;
}

/** What Bash cannot parse may be valid in the shell that runs it, so the text on both sides of each error is followed. */
function runInvalid(written: string, shell: Shell, stdin: Stdin): string {
  const { recorder, budget } = shell;
  let output = "";
  for (let text = fromZsh(written); text !== ""; ) {
    const script = parse(text);
    const [error] = script.errors ?? [];
    if (!error) return output + runParsed(script, text, shell, stdin);
    if (script.errors?.some(({ message }) => message.endsWith("nesting depth exceeded"))) throw tooDeep();
    // In `eval "echo '$rest"`, the closing quote may be in the part that is not known.
    const cause = isLiteral(written) ? "it has a syntax error" : "it runs text that is only partly known";
    recorder.incomplete ??= `${cause} (${error.message})`;
    budget.spend(Math.max(error.pos, script.errors?.at(-1)?.pos ?? 0, script.commands.at(-1)?.end ?? 0));
    const before = text.slice(0, error.pos);
    output += runParsed(parse(before), before, shell, stdin);
    recorder.flow.outcome = { ok: [], failed: [] };
    // An error at the very start is at something that begins no command.
    text = before.trim() ? text.slice(error.pos) : text.replace(/^\s*(?:\w+|[\s\S])?/, "");
  }
  return output;
}

function runNode(node: PipelineNode | AndOr | CompoundList, shell: Shell, stdin: Stdin): string {
  const { flow } = shell.recorder;
  const checked = (output: string) => {
    flow.exitOnFailure();
    return output;
  };
  switch (node.type) {
    case "Command":
      return checked(runCommand(node, shell, stdin));
    case "Pipeline": {
      if (node.prefixes.filter(({ type }) => type === "Negation").length % 2 === 0)
        return checked(runPipeline(node, shell, stdin));
      const output = flow.condition(() => runPipeline(node, shell, stdin));
      flow.outcome = { ok: flow.outcome.failed, failed: flow.outcome.ok };
      return output;
    }
    case "AndOr":
      return isConditional(node) ? runGuarded(node, shell, stdin) : runAndOr(node, shell, stdin);
    case "CompoundList":
      return runList(node, shell, stdin);
    case "Subshell":
      return checked(flow.inSubshell(() => runList(node.body, shell.fork(), stdin)));
    case "BraceGroup":
      return runList(node.body, shell, stdin);
    case "Coproc":
      return inBackground(node.body, shell, undefined);
    case "Redirected":
      return redirected(node.redirects, shell, stdin, (input) => runNode(node.command, shell, input));
    case "Function": {
      const { script } = shell;
      shell.define(node.name.value, (inner, input) => runNode(node.body, Object.assign(inner, { script }), input));
      flow.reset();
      return "";
    }
    case "If":
      return runIf(node, shell, stdin);
    case "Case":
      return runCase(node, shell, stdin);
    case "For":
    case "Select":
      return inLoop(shell, () => runFor(node, shell, stdin));
    case "While":
      return inLoop(shell, () => {
        const tested = flow.condition(() => runList(node.clause, shell, stdin));
        flow.reset(node.kind === "while" ? flow.outcome.ok : flow.outcome.failed);
        return tested + runList(node.body, shell, undefined);
      });
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutions(part, shell);
      return inLoop(shell, () => runList(node.body, shell, stdin));
    case "TestCommand":
      return checked(runTest(node, shell));
    case "ArithmeticCommand":
      runSubstitutions(node, shell);
      flow.reset();
      return checked("");
  }
}

function runPipeline({ commands }: Pipeline, shell: Shell, stdin: Stdin): string {
  if (commands.length === 1 && commands[0]) return runNode(commands[0], shell, stdin);
  return pipe(
    commands.map((stage) => (piped) => runNode(stage, shell.fork(), piped)),
    shell.recorder,
    stdin,
  );
}

function inBackground(node: PipelineNode | AndOr | CompoundList, shell: Shell, stdin: Stdin): string {
  const { flow } = shell.recorder;
  const output = flow.aside(() => runNode(node, shell.fork(), stdin));
  flow.reset();
  return output;
}

/** A loop may not run at all, or end early, so it proves nothing. */
function inLoop({ recorder: { flow } }: Shell, loop: () => string): string {
  const { known } = flow;
  const output = loop();
  flow.outcome = { ok: known, failed: known };
  return output;
}

function runTest(node: TestCommand, shell: Shell): string {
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

function runList({ commands }: CompoundList | ParsedScript, shell: Shell, stdin: Stdin): string {
  return shell.budget.nested(() => {
    let output = "";
    let start = shell.cwd;
    for (const { command, background } of commands) {
      if (shell.cwd !== start && isInMissingFolder(shell)) shell.otherCwd ??= start;
      start = shell.cwd;
      output += (background ? inBackground : runNode)(command, shell, stdin);
    }
    return output;
  });
}

/** Whether a `cd` at the start of the call is sure to fail: its folder is not there, and nothing could have made it. */
function isInMissingFolder({ cwd, recorder: { effects, lookups } }: Shell): boolean {
  const isUntouched =
    effects.length <= MAX_OPENING &&
    effects.every((effect) => effect.kind === "tool" || (effect.kind === "run" && INERT.includes(effect.program)));
  return isUntouched && isLiteral(cwd) && !lookups.stat(cwd);
}

/** `[ … ] && command` is a short `if`. */
function isConditional({ commands: [first], operators }: AndOr): boolean {
  const isTest =
    first?.type === "TestCommand" || (first?.type === "Command" && /^(?:\[|test)$/.test(first.name?.value ?? ""));
  return isTest && !operators.includes("||");
}

function runGuarded(node: AndOr, shell: Shell, stdin: Stdin): string {
  const branch = narrowVariables(comparisonIn(node.commands[0], shell), shell.fork());
  const output = runAndOr(node, branch, stdin);
  shell.merge([branch, shell.fork()]);
  return output;
}

/** For variables and folders, other commands are taken to succeed, so what follows `||` is a branch. */
function runAndOr({ commands, operators }: AndOr, shell: Shell, stdin: Stdin): string {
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

function runIf(node: If, shell: Shell, stdin: Stdin): string {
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

function runCase({ word, items }: Case, shell: Shell, stdin: Stdin): string {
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
function runFor({ name, wordlist, body }: For | Select, shell: Shell, stdin: Stdin): string {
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
