import type { Assignment, Command } from "unbash";
import { either } from "../effects/choices.ts";
import { display, GAP } from "../effects/marks.ts";
import { invoke } from "./invoke.ts";
import { redirected } from "./redirections.ts";
import type { Shell } from "./shell.ts";
import type { Stdin } from "./statements.ts";
import { expandText, expandWords } from "./words.ts";

/** Follows a simple command in each folder that the shell may be in. The next `cd` settles which that is. */
export function runCommand(node: Command, shell: Shell, stdin: Stdin): string {
  const { cwd, otherCwd } = shell;
  shell.otherCwd = undefined;
  if (otherCwd) runOnce(node, Object.assign(shell.fork(), { cwd: otherCwd }), stdin);
  const output = runOnce(node, shell, stdin);
  if (shell.cwd === cwd) shell.otherCwd = otherCwd;
  return output;
}

/** Follows a command's words, then its redirections, its assignments and the program. */
function runOnce(node: Command, shell: Shell, stdin: Stdin): string {
  const { name, args, prefix, redirects } = node;
  const commands = name ? oneCallOfFunction(expandWords([name, ...args], shell), shell) : [];
  const assignments = prefix.filter((item) => item.type === "Assignment");

  return redirected(redirects, shell, stdin, (input) => {
    const before = assignments.map((assignment) => shell.get(assignment.name));
    for (const assignment of assignments) assign(assignment, shell);
    // `$(<file)` gives the file's content.
    if (!name) return assignments.length === 0 ? (input ?? "") : "";

    const { cwd } = shell;
    const source = display(shell.script.slice(node.pos, node.end));
    let output = "";
    for (const argv of commands) {
      shell.cwd = cwd;
      shell.session.source = source;
      output += invoke(argv, shell, input);
    }
    for (const [index, assignment] of assignments.entries()) shell.set(assignment.name, before[index]);
    return output;
  });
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
