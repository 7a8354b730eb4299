import type { Assignment, Command } from "unbash";
import { either } from "../effects/choices.ts";
import { display, GAP, UNKNOWN } from "../effects/placeholders.ts";
import { invoke } from "../programs/invoke.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { programNamed } from "../programs/table.ts";
import { redirected } from "./redirections.ts";
import { expandText, expandWords } from "./words.ts";

export const runCommand = (node: Command, shell: Shell, stdin: Stdin): string =>
  shell.inEachFolder((inFolder) => runOnce(node, inFolder, stdin));

/** Follows a command's words, then its redirections, its assignments and the program. */
function runOnce(node: Command, shell: Shell, stdin: Stdin): string {
  const { name, prefix } = node;
  const { args, redirects } = withZshClobbers(node);
  const { flow } = shell.recorder;
  const commands = name ? oneCallOfFunction(expandWords([name, ...args], shell), shell) : [];
  for (const argv of commands)
    if (argv[0]?.startsWith(UNKNOWN)) argv[0] = programInVariable(name?.text ?? "") ?? argv[0];
  const assignments = prefix.filter((item) => item.type === "Assignment");

  return redirected(redirects, shell, stdin, (input) => {
    const before = assignments.map((assignment) => shell.get(assignment.name));
    const { cwd, env } = shell;
    flow.substituted = undefined;
    for (const assignment of assignments) {
      const value = assign(assignment, shell);
      if (name || Object.hasOwn(env ?? {}, assignment.name)) shell.export(assignment.name, value);
    }
    if (!name) {
      flow.outcome = flow.substituted ?? { ok: flow.known };
      // `$(<file)` gives the file's content.
      return assignments.length === 0 ? (input ?? "") : "";
    }

    const source = display(shell.script.slice(node.pos, node.end));
    const output = flow.alternatives(
      commands.map((argv) => () => {
        shell.cwd = cwd;
        shell.session.source = source;
        return invoke(argv, shell, input);
      }),
    );
    if (assignments.length > 0) shell.env = env;
    for (const [index, assignment] of assignments.entries()) shell.set(assignment.name, before[index]);
    return output;
  });
}

/** In zsh, `>! file` overwrites the file. Bash would take the `!` for the target, and the file for an argument. */
function withZshClobbers(node: Command): Pick<Command, "args" | "redirects"> {
  let { args } = node;
  const redirects = node.redirects.map((redirect) => {
    if (redirect.type !== "Redirect" || redirect.target?.text !== "!") return redirect;
    const target = args.find((word) => word.pos > redirect.pos);
    if (target?.type !== "Word") return redirect;
    args = args.filter((word) => word !== target);
    return { ...redirect, target };
  });
  return { args, redirects };
}

/** The program that a variable from outside the call is named after, as `$SHELL`, `$GIT` and `$PYTHON_BIN` are. */
function programInVariable(written: string): string | undefined {
  const name = /^"?\$\{?([a-z]+)(?:_(?:bin|cmd|exe|path))?\}?"?$/i.exec(written)?.[1]?.toLowerCase() ?? "";
  if (name === "shell" || /^"?\$0"?$/.test(written)) return "sh";
  return programNamed(name) && name !== "script" && name !== "command" ? name : undefined;
}

/** A function takes all the possible arguments at once, or each level of calls would multiply the work. */
function oneCallOfFunction(commands: string[][], shell: Shell): string[][] {
  const name = commands[0]?.[0] ?? "";
  if (
    commands.length < 2 ||
    !shell.definition(name) ||
    shell.session.running.has(name) ||
    commands.some((argv) => argv[0] !== name)
  )
    return commands;
  const lists = commands.map((argv) => argv.slice(1).join(GAP));
  return [[name, either(lists, shell.budget)]];
}

/** Sets a variable, and gives the value that was assigned. */
export function assign({ name, value, append, index }: Assignment, shell: Shell): string {
  const isArray = value.type === "ArrayValue";
  const text = isArray
    ? expandWords(value.elements, shell).flat().join(GAP)
    : expandText(value, shell).replaceAll(GAP, " ");
  const kept = append || index ? shell.get(name) : undefined;
  shell.set(name, kept ? kept + (isArray || index ? GAP : "") + text : text);
  return text;
}
