import { variants } from "../effects/choices.ts";
import { display, GAP, STAR, UNKNOWN } from "../effects/placeholders.ts";
import { encodeWildcards } from "../effects/wildcards.ts";
import { runProgram } from "../programs/invoke.ts";
import type { Program } from "../programs/program.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { Bound, type Given } from "./binding.ts";
import { runWindowsProgram } from "./cmd.ts";
import { cmdletNamed } from "./cmdlets.ts";
import { evaluate } from "./evaluate.ts";
import { followBlock, runPowerShell } from "./statements.ts";
import type { Argument, Block, Expression, Stage } from "./syntax.ts";
import { isWindows, itemsOf, printed, toPath } from "./values.ts";
import { getVariable, setVariable } from "./variables.ts";

/** Aliases that are also the names of programs. Away from Windows, the program is what runs. */
const ALSO_PROGRAMS = /^(?:rm|rmdir|cp|mv|cat|ls|sort|tee|curl|wget)$/;
const ONLY_READS =
  /^(?:Get|Test|Select|Where|ForEach|Sort|Group|Measure|Compare|Convert\w*|Resolve|Split|Join|Write)-|^(?:Format-[TLW]|Out-(?:Null|String|Host))|-Location$/;

/** The functions that a script has defined, by the session of the call. */
const functions = new WeakMap<object, Map<string, Block>>();

export function define(name: string, body: Block, { session }: Shell): void {
  functions.set(session, (functions.get(session) ?? new Map()).set(name.toLowerCase(), body));
}

/** Follows one stage of a pipeline with its redirections. */
export function runStage({ head, args, redirects, source }: Stage, shell: Shell, stdin: Stdin): string {
  const sinks = redirects.flatMap(({ operator, target }) => {
    const [path = ""] = toPath(evaluate(target, shell), shell);
    const finish = shell.recorder.startWrite(
      /^nul$/i.test(path) ? "" : path,
      shell,
      operator.endsWith(">>") ? { change: "append" } : {},
    );
    if (/^[1*]?>/.test(operator)) return finish;
    finish(UNKNOWN);
    return [];
  });
  const output = args ? runCommand(head, args, display(source), shell, stdin) : printed(evaluate(head, shell));
  for (const finish of sinks) finish(output);
  return sinks.length > 0 ? "" : output;
}

function runCommand(head: Expression, args: readonly Argument[], source: string, shell: Shell, stdin: Stdin): string {
  const names = head.type === "block" ? [] : itemsOf(evaluate(head, shell), shell);
  const given = args.flatMap((argument) => evaluateArgument(argument, shell));
  shell.session.source = source;
  if (head.type === "block") return callBlock(head, given, shell, stdin);
  return shell.recorder.flow.alternatives(
    (names.length > 0 ? names : [UNKNOWN]).map(
      (name) => () => runNamed(shell.get(`alias:${name.toLowerCase()}`) ?? name, given, shell, stdin),
    ),
  );
}

/** How a program takes an argument: it sees a list as written, and only a bare word's wildcards count. */
interface Evaluated extends Given {
  readonly node?: Expression | undefined;
}

function evaluateArgument({ parameter, value: node }: Argument, shell: Shell): Evaluated[] {
  if (node?.type !== "variable" || !node.splat)
    return [{ parameter, node, value: node?.type === "block" ? node : node && evaluate(node, shell) }];
  const keys = shell.get(`keys:${node.name.toLowerCase()}`)?.split(GAP);
  if (keys) return keys.map((key) => ({ parameter: `-${key}`, value: getVariable(`${node.name}.${key}`, shell) }));
  return itemsOf(getVariable(node.name, shell), shell).map((value) => ({ value }));
}

function runNamed(name: string, given: readonly Evaluated[], shell: Shell, stdin: Stdin): string {
  const { running } = shell.session;
  const key = name.toLowerCase();
  const body = functions.get(shell.session)?.get(key);
  if (body && !running.has(key)) {
    running.add(key);
    const output = callBlock(body, given, shell, stdin);
    running.delete(key);
    return output;
  }
  const script = key.endsWith(".ps1") && shell.recorder.writtenTo(toPath(name, shell)[0] ?? "", shell);
  if (script) return shell.recorder.flow.inSubshell(() => runPowerShell(script, shell.fork(), stdin));

  const found = cmdletNamed(name);
  const bound = found && new Bound(found.cmdlet.parameters, given, shell, followBlock);
  // `rm -rf dist` is meant for the program, and `rm -Recurse dist` for the cmdlet.
  const isForCmdlet =
    bound?.isExact && (isWindows(shell) || given.some(({ parameter = "" }) => /^-[A-Z][a-z]/.test(parameter)));
  if (!found || !bound || (ALSO_PROGRAMS.test(name) && !isForCmdlet)) return runNative(name, given, shell, stdin);
  const program: Program = {
    style: "go",
    forwardsStatus: true,
    writes: ONLY_READS.test(found.name)
      ? "nothing"
      : found.cmdlet.parameters === "InputObject@"
        ? undefined
        : "recorded",
    act: (proc) => (bound.has("WhatIf") ? "" : found.cmdlet.run(bound, proc)),
  };
  return runProgram(found.name, [found.name, ...bound.words], shell, stdin, program);
}

function runNative(name: string, given: readonly Evaluated[], shell: Shell, stdin: Stdin): string {
  const words = given.flatMap(({ parameter, value, node }) => {
    if (value === undefined) return parameter ?? [];
    if (typeof value !== "string") return value.source;
    if (parameter) return `${parameter}:${value}`;
    if (node?.type === "list") return value.replaceAll(GAP, ",");
    if (node?.type !== "string" || !node.bare) return value === "" && node?.type === "variable" ? [] : value;
    return encodeWildcards(value.replace(/^\\\\\?\\/, ""), STAR, false).replace(
      /^~(?=[\\/]|$)/,
      () => shell.recorder.workspace.home,
    );
  });
  const { flow } = shell.recorder;
  const commands = variants([name, ...words].join(GAP), shell.budget).map((line) => line.split(GAP));
  const output = flow.alternatives(commands.map((argv) => () => runWindowsProgram(argv, shell.fork(), stdin)));
  setVariable("LASTEXITCODE", shell.status(flow.outcome), shell);
  return output;
}

function callBlock(block: Block, given: readonly Given[], shell: Shell, stdin: Stdin): string {
  const inner = shell.fork();
  const declared = block.parameters.map(({ name, isSwitch }) => name + (isSwitch ? "" : "@"));
  const bound = new Bound([...declared, "args@"].join(" "), given, shell, followBlock);
  for (const { name, isSwitch, fallback } of [
    ...block.parameters,
    { name: "args", isSwitch: false, fallback: undefined },
  ]) {
    const blocks = bound.blocks(name).map((passed) => evaluate(passed, shell));
    setVariable(
      name,
      blocks[0] ?? bound.value(name) ?? (fallback ? evaluate(fallback, inner) : isSwitch ? "False" : ""),
      inner,
    );
  }
  const output = shell.recorder.flow.inFunction(() => followBlock(block, inner, stdin?.trimEnd()));
  shell.cwd = inner.cwd;
  return output;
}
