import { resolve } from "node:path";
import type { Fields } from "../values.ts";

/**
 * A patch as one Write or Edit for each of its files, for handlers that ask for those tools. A file that the patch
 * deletes or moves away counts as written empty before the call, and is left out after it.
 */
export function splitPatch(patch: string, cwd: string, isDone: boolean): Fields[] {
  const sections = patch.split(/^[^\S\n]*\*\*\* (?=(?:Add|Update|Delete) File:)/m).slice(1);
  return sections.flatMap((section) => {
    const [header = "", ...lines] = section.split(/\r?\n/);
    const pathIn = (line: string) => resolve(cwd, line.slice(line.indexOf(":") + 1).trim());
    const side = (marks: string) => lines.flatMap((line) => (marks.includes(line[0] ?? "?") ? [line.slice(1)] : []));
    const write = (content: string) => ({ tool_name: "Write", tool_input: { file_path: pathIn(header), content } });
    const removal = isDone ? [] : [write("")];

    if (header.startsWith("Add")) return [write(`${side("+").join("\n")}\n`)];
    if (header.startsWith("Delete")) return removal;
    const move = lines.find((line) => line.startsWith("*** Move to:"));
    const change = { old_string: side(" -").join("\n"), new_string: side(" +").join("\n") };
    const edit = { tool_name: "Edit", tool_input: { file_path: pathIn(move ?? header), ...change } };
    return move ? [...removal, edit] : [edit];
  });
}
