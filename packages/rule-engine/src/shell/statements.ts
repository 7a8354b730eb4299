import {
  type AndOr,
  type Case,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type PipelineNode,
  parse,
  type Select,
} from "unbash";
import { either, mapVariants, variants } from "../effects/choices.ts";
import { GAP, hasWildcard, isLiteral, UNKNOWN } from "../effects/marks.ts";
import { narrowed } from "../effects/wildcards.ts";
import { runCommand } from "./command.ts";
import { redirected } from "./redirections.ts";
import type { Shell } from "./shell.ts";
import { expandWords, runSubstitutions } from "./words.ts";

/** The text on standard input, when anything is connected to it. */
export type Stdin = string | undefined;

const MAX_UNROLLED = 32;
/** Commands that neither make a folder nor end the script, and how many of them may open a call. */
const INERT = ["cd", "pushd", "[", "test", "true", "echo", "ls", "pwd"];
const MAX_OPENING = 8;
/** A value that stands for every name in a folder is shorter than this, with its alternatives. */
const MAX_NARROWED = 64;

/** Parses and follows a script. Like all that follows a command, it gives what would be printed. */
export function runText(text: string, shell: Shell, stdin: Stdin): string {
  shell.budget.spend(text.length);
  return runScript(parse(text), shell, stdin, text);
}

export function runScript(
  script: ParsedScript,
  shell: Shell,
  stdin: Stdin,
  text = script.source ?? shell.script,
): string {
  const [error] = script.errors ?? [];
  if (error) {
    // In `eval "echo '$rest"`, the closing quote may be in the part that is not known.
    const cause = isLiteral(text) ? "it has a syntax error" : "it runs text that is only partly known";
    shell.recorder.incomplete ??= `${cause} (${error.message})`;
  }
  const outer = shell.script;
  shell.script = text;
  const output = runList(script, shell, stdin);
  shell.script = outer;
  return output;
}

export function runNode(node: PipelineNode | AndOr | CompoundList, shell: Shell, stdin: Stdin): string {
  switch (node.type) {
    case "Command":
      return runCommand(node, shell, stdin);
    case "Pipeline":
      if (node.commands.length === 1 && node.commands[0]) return runNode(node.commands[0], shell, stdin);
      return node.commands.reduce((piped, stage) => runNode(stage, shell.fork(), piped), stdin) ?? "";
    case "AndOr":
      return isConditional(node)
        ? runBranches([node, undefined], shell, stdin, runAndOr, [comparisonIn(node.commands[0], shell)])
        : runAndOr(node, shell, stdin);
    case "CompoundList":
      return runList(node, shell, stdin);
    case "Subshell":
      return runList(node.body, shell.fork(), stdin);
    case "BraceGroup":
      return runList(node.body, shell, stdin);
    case "Coproc":
      return runNode(node.body, shell.fork(), undefined);
    case "Redirected":
      return redirected(node.redirects, shell, stdin, (input) => runNode(node.command, shell, input));
    case "Function":
      shell.define(node);
      return "";
    case "If":
      return runIf(node, shell, stdin);
    case "Case":
      return runCase(node, shell, stdin);
    case "For":
    case "Select":
      return runFor(node, shell, stdin);
    case "While":
      return runList(node.clause, shell, stdin) + runList(node.body, shell, undefined);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutions(part, shell);
      return runList(node.body, shell, stdin);
    case "TestCommand":
    case "ArithmeticCommand":
      runSubstitutions(node, shell);
      return "";
  }
}

function runList({ commands }: CompoundList | ParsedScript, shell: Shell, stdin: Stdin): string {
  return shell.budget.nested(() => {
    let output = "";
    let start = shell.cwd;
    for (const { command, background } of commands) {
      if (shell.cwd !== start && isInMissingFolder(shell)) shell.otherCwd ??= start;
      start = shell.cwd;
      output += runNode(command, background ? shell.fork() : shell, stdin);
    }
    return output;
  });
}

/** Whether a `cd` at the start of the call is sure to fail: its folder is not there, and nothing could have made it. */
function isInMissingFolder({ cwd, recorder: { effects, facts } }: Shell): boolean {
  const isUntouched =
    effects.length <= MAX_OPENING && effects.every((effect) => effect.kind === "run" && INERT.includes(effect.program));
  return isUntouched && isLiteral(cwd) && !facts.stat(cwd);
}

/** `[ … ] && command` is a short `if`. */
function isConditional({ commands: [first], operators }: AndOr): boolean {
  const isTest =
    first?.type === "TestCommand" || (first?.type === "Command" && /^(?:\[|test)$/.test(first.name?.value ?? ""));
  return isTest && !operators.includes("||");
}

/** Other commands are taken to succeed, so what follows `||` is a branch. */
function runAndOr({ commands, operators }: AndOr, shell: Shell, stdin: Stdin): string {
  const start = shell.cwd;
  let output = "";
  for (const [index, command] of commands.entries()) {
    if (operators[index - 1] === "||") {
      const fallback = shell.fork();
      // If a `cd` on the left failed, the shell is still where it started.
      if (index === 1) fallback.cwd = start;
      output += runNode(command, fallback, stdin);
      if (shell.cwd !== start) fallback.cwd = shell.cwd;
      shell.merge([shell.fork(), fallback]);
    } else output += runNode(command, shell, stdin);
  }
  shell.exited = false;
  return output;
}

function runIf(node: If, shell: Shell, stdin: Stdin): string {
  const arms = [node, ...node.elif];
  const tested = arms.map((arm) => runList(arm.clause, shell, stdin)).join("");
  const compared = arms.map((arm) => comparisonIn(arm.clause, shell));
  return tested + runBranches([...arms.map((arm) => arm.then), node.else], shell, stdin, runList, compared);
}

function runCase({ word, items }: Case, shell: Shell, stdin: Stdin): string {
  for (const part of [word, ...items.flatMap((item) => item.pattern)]) runSubstitutions(part, shell);
  const compared = items.map(({ pattern }) => (pattern[0]?.text === "*" ? "" : word.text));
  return runBranches([...items.map((item) => item.body), undefined], shell, stdin, runList, compared);
}

/** The text of a condition, if it tests for a match with `=`, `==` or `=~`. */
function comparisonIn(condition: { pos: number; end: number } | undefined, { script }: Shell): string {
  const text = script.slice(condition?.pos, condition?.end);
  return text.includes(" =") ? text : "";
}

/** `compared` holds what each branch was chosen by: in a loop over `*`, only some of the names get into it. */
function runBranches<Body>(
  bodies: readonly (Body | undefined)[],
  shell: Shell,
  stdin: Stdin,
  run: (body: Body, shell: Shell, stdin: Stdin) => string,
  compared: readonly string[],
): string {
  const branches = bodies.map((body, index) => ({ body, branch: narrowVariables(compared[index], shell.fork()) }));
  const output = branches.map(({ body, branch }) => (body ? run(body, branch, stdin) : "")).join("");
  shell.merge(branches.map(({ branch }) => branch));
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
  let output = "";
  for (const value of unrolled && values.length > 0 ? values : [either(values, shell.budget) || UNKNOWN]) {
    shell.set(name.value, value);
    output += runList(body, shell, stdin);
  }
  session.repeats = repeats;
  return output;
}
