import { execFileSync } from "node:child_process";
import { parsePatch } from "diff";
import type { FileDiff } from "../src/evidence/diff.ts";
import { isComment, namesIn, RESERVED } from "../src/evidence/syntax.ts";

/** A commit with the change to one of its files taken back, as if the author had forgotten that file. */
export interface FollowUp {
  commit: string;
  /** The commit's tree with the forgotten file as it was before. */
  tree: string;
  changes: FileDiff[];
  forgotten: string;
  /** The numbers of its lines that the commit changed, and that share a name with the changed lines of `changes`. */
  stale: number[];
  /** No source but tests is left in `changes`, so the hidden change is the commit's point and no follow-up. */
  onlyTests: boolean;
}

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h|hpp)$/;
const MAX_FILES = 8;
const MAX_CHANGED_LINES = 400;
const MIN_NAME_LENGTH = 4;

/** The usable commits of a clone, the newest first. It writes trees and the index there. */
export function* followUps(clone: string): Generator<FollowUp> {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: clone, encoding: "utf8", maxBuffer: 2 ** 30 });
  for (const entry of git("log", "--no-merges", "--min-parents=1", "-n3000", "--format=%x00%H", "--name-only").split(
    "\0",
  )) {
    const [commit = "", ...files] = entry.split("\n").filter(Boolean);
    const sources = files.filter((name) => SOURCE.test(name));
    if (sources.length < 2 || files.length > MAX_FILES) continue;
    const diffs = parsePatch(git("diff", "-U10", "--no-renames", `${commit}~`, commit)).flatMap(toFileDiff);
    if (diffs.flatMap(changedLines).length > MAX_CHANGED_LINES) continue;

    const candidates = diffs.flatMap((hidden) => {
      if (hidden.status !== "modified" || !SOURCE.test(hidden.name)) return [];
      const changes = diffs.filter((diff) => diff !== hidden);
      const shared = new Set(
        changes
          .filter(({ name }) => SOURCE.test(name))
          .flatMap(changedLines)
          .flatMap(namesOf),
      );
      const stale = hidden.hunks.flatMap(({ oldStart, lines }) =>
        lines
          .filter((line) => /^[ -]/.test(line))
          .flatMap((line, index) =>
            line[0] === "-" && namesOf(line).some((name) => shared.has(name)) ? oldStart + index : [],
          ),
      );
      const onlyTests = changes.every(({ name }) => !SOURCE.test(name) || /test|spec/i.test(name));
      return stale.length > 0 ? { changes, forgotten: hidden.name, stale, onlyTests } : [];
    });
    // The commit's id picks the file, so that no kind of file is favoured.
    const chosen = candidates[Number.parseInt(commit.slice(0, 4), 16) % candidates.length];
    if (!chosen) continue;
    git("read-tree", commit);
    git(
      "update-index",
      "--cacheinfo",
      `100644,${git("rev-parse", `${commit}~:${chosen.forgotten}`).trim()},${chosen.forgotten}`,
    );
    yield { commit, tree: git("write-tree", "--missing-ok").trim(), ...chosen };
  }
}

function toFileDiff({ oldFileName, newFileName, hunks }: ReturnType<typeof parsePatch>[number]): FileDiff[] {
  const status = oldFileName === "/dev/null" ? "added" : newFileName === "/dev/null" ? "deleted" : "modified";
  const name = (status === "deleted" ? oldFileName : newFileName)?.slice("a/".length);
  return name ? [{ name, status, hunks }] : [];
}

const changedLines = ({ hunks }: FileDiff): string[] =>
  hunks.flatMap(({ lines }) => lines.filter((line) => /^[+-]/.test(line)));

const namesOf = (line: string): string[] =>
  isComment(line.slice(1)) ? [] : namesIn(line).filter((name) => name.length >= MIN_NAME_LENGTH && !RESERVED.has(name));
