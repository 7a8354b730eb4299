import { gitFields } from "./git.ts";

export interface Status {
  /** Absent before the first commit. */
  head?: string;
  /** Uncommitted files, the tracked ones first. */
  dirty: string[];
  /** Ignored files, without those in an ignored folder. */
  ignored: string[];
  ignoredFolders: string[];
  /** Repositories inside this one that are no submodules. */
  repositories: string[];
  /** The names of the content filters that are configured. */
  filters: string[];
}

/** How many fields come before the path, by the kind of entry. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1, "!": 1 };

export async function statusOf(root: string): Promise<Status> {
  const flags = ["--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all", "--ignored=matching"];
  const keys = await gitFields(root, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]);
  const entries = await gitFields(root, ["status", "--porcelain=v2", "-z", "--untracked-files=all", ...flags], {
    // It would run the clean filter of each file whose times have changed.
    config: keys.map((key) => [key, key.endsWith(".required") ? "false" : ""]),
  });
  const filters = [...new Set(keys.map((key) => key.replace(/^filter\.|\.\w+$/g, "")))];
  const status: Status = { dirty: [], ignored: [], ignoredFolders: [], repositories: [], filters };
  for (const entry of entries) {
    status.head ??= /^# branch\.oid (\w+)$/.exec(entry)?.[1];
    const skipped = FIELDS_BEFORE_PATH[entry.charAt(0)];
    if (skipped === undefined) continue;
    const name = entry.split(" ").slice(skipped).join(" ");
    const isFolder = name.endsWith("/");
    if (entry.startsWith("!")) status[isFolder ? "ignoredFolders" : "ignored"].push(name);
    else status[isFolder ? "repositories" : "dirty"].push(name);
  }
  return status;
}
