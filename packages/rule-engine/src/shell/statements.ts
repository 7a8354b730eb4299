import { type AndOr, type CompoundList, type ParsedScript, type Pipeline, type PipelineNode, parse } from "unbash";
import { tooDeep } from "../effects/limits.ts";
import { isLiteral } from "../effects/placeholders.ts";
import { pipe } from "../programs/pipeline.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { runCommand } from "./command.ts";
import { inLoop, isConditional, runAndOr, runCase, runFor, runGuarded, runIf, runTest } from "./control.ts";
import { redirected } from "./redirections.ts";
import { runSubstitutions } from "./words.ts";
import { fromZsh } from "./zsh.ts";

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

export function runNode(node: PipelineNode | AndOr | CompoundList, shell: Shell, stdin: Stdin): string {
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

export function runList({ commands }: CompoundList | ParsedScript, shell: Shell, stdin: Stdin): string {
  return shell.budget.nested(() => {
    let output = "";
    let start = shell.cwd;
    for (const { command, background } of commands) {
      if (shell.cwd !== start && shell.isInMissingFolder()) shell.otherCwd ??= start;
      start = shell.cwd;
      output += (background ? inBackground : runNode)(command, shell, stdin);
    }
    return output;
  });
}
