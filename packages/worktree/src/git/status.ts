import { gitFields } from "./run.ts";

/** All names are relative to the checkout's root. Those of folders end with a slash. */
export interface Status {
  /** Absent before the first commit. */
  head?: string;
  /** Absent when HEAD is detached. */
  branch?: string;
  /** Tracked files that differ from HEAD, in the index or on disk. */
  modified: string[];
  /** Those of them that differ between HEAD and the index, between the index and the disk, and that are unmerged. */
  staged: string[];
  unstaged: string[];
  conflicted: string[];
  untracked: string[];
  /** Ignored files, without those in an ignored folder. */
  ignored: string[];
  ignoredFolders: string[];
  /** Repositories inside this one that are not submodules. */
  repositories: string[];
  /** The names of the content filters that are configured. */
  filters: string[];
}

/** How many fields come before the path, by the kind of entry. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1, "!": 1 };
const FLAGS = ["--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all", "--ignored=matching"];

/** `git status` for a checkout, or for the given paths in it, without running the repository's content filters. */
export async function statusOf(root: string, paths: readonly string[] = []): Promise<Status> {
  const keys = await gitFields(root, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]);
  const args = ["--literal-pathspecs", "status", "--porcelain=v2", "-z", "--untracked-files=all", ...FLAGS];
  const entries = await gitFields(root, [...args, "--", ...paths], {
    // Git would run the clean filter of each file whose times have changed.
    config: keys.map((key) => [key, key.endsWith(".required") ? "false" : ""]),
  });
  const filters = [...new Set(keys.map((key) => key.replace(/^filter\.|\.\w+$/g, "")))];
  const status: Status = {
    ...{ modified: [], staged: [], unstaged: [], conflicted: [] },
    ...{ untracked: [], ignored: [], ignoredFolders: [], repositories: [], filters },
  };
  for (const entry of entries) {
    status.head ??= /^# branch\.oid (\w+)$/.exec(entry)?.[1];
    status.branch ??= /^# branch\.head (?!\(detached\)$)(.+)$/.exec(entry)?.[1];
    const skipped = FIELDS_BEFORE_PATH[entry.charAt(0)];
    if (skipped === undefined) continue;
    const name = entry.split(" ").slice(skipped).join(" ");
    const isFolder = name.endsWith("/");
    if (entry.startsWith("!")) status[isFolder ? "ignoredFolders" : "ignored"].push(name);
    else if (entry.startsWith("?")) status[isFolder ? "repositories" : "untracked"].push(name);
    else {
      status.modified.push(name);
      if (entry.startsWith("u")) status.conflicted.push(name);
      else {
        if (entry[2] !== ".") status.staged.push(name);
        if (entry[3] !== ".") status.unstaged.push(name);
      }
    }
  }
  return status;
}
