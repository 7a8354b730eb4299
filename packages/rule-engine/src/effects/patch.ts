import type { WorkingFolder } from "./locate.ts";
import { display, UNKNOWN } from "./placeholders.ts";
import type { Recorder } from "./recorder.ts";

/** One file's part of a patch. A new file has no `old` path, and a deleted one no `path`. */
interface Section {
  old: string | undefined;
  path: string | undefined;
  readonly lines: string[];
}

/** Records what a patch does. It may be a unified diff, or in the format that begins with `*** Begin Patch`. */
export function recordPatch(text: string, place: WorkingFolder, recorder: Recorder): undefined {
  const lines = text.split(/\r?\n/);
  const sections = /^\s*\*\*\* Begin Patch/m.test(text) ? envelopeSections(lines) : diffSections(lines);
  for (const { old, path, lines } of sections) {
    const side = (leftOut: string) =>
      display(lines.flatMap((line) => (line.startsWith(leftOut) ? [] : `${line.slice(1)}\n`)).join(""));
    if (old && old !== path) recorder.delete(old, place, { change: path ? "move" : "remove" });
    if (!path) continue;
    const change = old === path ? "edit" : "overwrite";
    recorder.writeText(path, place, { change, content: side("-"), replaced: old && side("+") });
  }
}

function envelopeSections(lines: readonly string[]): Section[] {
  const sections: Section[] = [];
  for (const line of lines) {
    const [, verb, name] = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):(.*)/.exec(line) ?? [];
    const path = name?.trim();
    const current = sections.at(-1);
    if (verb === "Move to" && current) current.path = path;
    else if (verb) {
      sections.push({
        old: verb === "Add File" ? undefined : path,
        path: verb === "Delete File" ? undefined : path,
        lines: [],
      });
    } else if (/^[-+ ]/.test(line)) current?.lines.push(line);
  }
  return sections;
}

function diffSections(lines: readonly string[]): Section[] {
  const sections: Section[] = [];
  const pathIn = (line = "") => {
    const path = /^.{4}"?(?:[ab]\/)?([^\t"]*)/.exec(line)?.[1] || UNKNOWN;
    return path === "/dev/null" ? undefined : path;
  };
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (line.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ")) {
      const [old, path] = [pathIn(line), pathIn(lines[++at])];
      // Only git's diffs rename. In others the old name is that of a backup, such as `a.orig`.
      sections.push({ old: old && path && !line.startsWith("--- a/") ? path : old, path, lines: [] });
    } else if (/^[-+ ]/.test(line)) sections.at(-1)?.lines.push(line);
  }
  return sections;
}
