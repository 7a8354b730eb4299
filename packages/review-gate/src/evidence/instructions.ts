import { posix } from "node:path";
import { shorten } from "../text.ts";
import { quoteIfOdd } from "./diff.ts";
import type { Repository } from "./repository.ts";

const FILE_NAMES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];
const MAX_CHARS = 16_000;

/** The AGENTS.md and CLAUDE.md files in the folders of these files and above them, the outermost first. */
export async function projectInstructions(repository: Repository, changed: readonly string[]): Promise<string> {
  const folders = [...new Set(changed.flatMap(foldersAbove))].sort((a, b) => a.length - b.length);
  const namesByText = new Map<string, string>();
  for (const name of folders.flatMap((folder) => FILE_NAMES.map((file) => posix.join(folder, file)))) {
    const text = (await repository.read(name))?.join("\n").trim();
    if (text && !namesByText.has(text)) namesByText.set(text, name);
  }

  // The short files stay whole, and the long ones share what is left.
  const shares = new Map<string, number>();
  let room = MAX_CHARS;
  for (const text of [...namesByText.keys()].sort((a, b) => a.length - b.length)) {
    const share = Math.min(text.length, Math.floor(room / (namesByText.size - shares.size)));
    shares.set(text, share);
    room -= share;
  }
  return [...namesByText]
    .map(([text, name]) => `=== ${quoteIfOdd(name)}\n${shorten(text, shares.get(text) ?? 0, "\n[…]\n")}`)
    .join("\n");
}

function foldersAbove(name: string): string[] {
  const folder = posix.dirname(name);
  return folder === name ? [] : [folder, ...foldersAbove(folder)];
}
