import type { Assignment, Command } from "unbash";
import { GAP } from "../effects/marks.ts";
import { invoke } from "./invoke.ts";
import { redirected } from "./redirections.ts";
import type { Shell } from "./shell.ts";
import type { Stdin } from "./statements.ts";
import { expandText, expandWords } from "./words.ts";

/** Follows a simple command: its words, then its redirections, its assignments and the program. */
export function runCommand(node: Command, shell: Shell, stdin: Stdin): string {
  const { name, args, prefix, redirects } = node;
  const commands = name ? expandWords([name, ...args], shell) : [];
  const assignments = prefix.filter((item) => item.type === "Assignment");

  return redirected(redirects, shell, stdin, (input) => {
    const before = assignments.map((assignment) => shell.get(assignment.name));
    for (const assignment of assignments) assign(assignment, shell);
    // `$(<file)` gives the file's content.
    if (!name) return assignments.length === 0 ? (input ?? "") : "";

    let output = "";
    for (const argv of commands) {
      shell.session.source = shell.script.slice(node.pos, node.end);
      output += invoke(argv, shell, input);
    }
    for (const [index, assignment] of assignments.entries()) shell.set(assignment.name, before[index]);
    return output;
  });
}

/** Sets a variable, and gives the value that was assigned. */
export function assign({ name, value, append, index }: Assignment, shell: Shell): string {
  const isArray = value.type === "ArrayValue";
  const text = isArray ? expandWords(value.elements, shell).flat().join(GAP) : expandText(value, shell);
  const kept = append || index ? shell.get(name) : undefined;
  shell.set(name, kept ? kept + (isArray || index ? GAP : "") + text : text);
  return text;
}
