// The ways in which the redactor comes to know the files that are withheld.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isSecretsFile } from "@reflexkit/secrets";
import { findCheckout, gitFields, realPath, statOf, walk } from "@reflexkit/worktree";
import type { Redactor } from "./redactor.ts";

const MAX_LEARNT_BYTES = 16 * 1024 * 1024;
const EARLY = { files: 400, bytes: 256 * 1024, walked: 1000 };
const MAX_WALKED = { outsideGit: 20_000, ignored: 5000 };
const MIN_SHARE = 20;
const MAX_WORDS = 200;
const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=\/)/;
const PATH_FIELD = /path|file|command|glob/i;
const NOT_WALKED = /[\\/](node_modules|\.?venv|\.cache|__pycache__|target|dist|coverage|\.next|\.turbo)[\\/]$/;

/** Before anything is sent: learns the withheld files in these checkouts or folders, ignored ones included. */
export async function learnWithheld(redactor: Redactor, roots: readonly string[]): Promise<void> {
  const listings = await Promise.all([...new Set(roots)].map((root) => listFiles(root, { ignored: true })));
  let bytes = 0;
  const learnt = (await redactor.withheldAmong(listings.flat())).flatMap((path) => {
    bytes += statOf(path)?.size ?? 0;
    return bytes <= MAX_LEARNT_BYTES || isSecretsFile(path) ? redactor.learn(path) : [];
  });
  await redactor.remember(learnt.filter(({ path }) => isSecretsFile(path)));
}

/** At a turn's start: remembers withheld files before the agent can move them. The user waits, so the work is bounded. */
export async function rememberEarly(redactor: Redactor, uncommitted: string[], ignored: string[]): Promise<void> {
  const half = EARLY.files / 2;
  const paths = [...uncommitted.slice(0, half), ...expand(ignored, EARLY.walked), ...uncommitted.slice(half)];
  const likely = paths.filter((path, index) => index < EARLY.files || isSecretsFile(path));
  const small = (await redactor.withheldAmong(likely)).filter((path) => (statOf(path)?.size ?? 0) < EARLY.bytes);
  await redactor.remember(small.slice(0, EARLY.files).flatMap((path) => redactor.learn(path)));
}

/** The withheld files that a command, or a path or command among a tool's input, names directly or by a link. */
export function withheldNamedBy(redactor: Redactor, folder: string, input: unknown): Promise<string[]> {
  const fields = input instanceof Object ? Object.entries(input) : [["command", input] as const];
  const words = fields.flatMap(([key, text]) =>
    PATH_FIELD.test(key) && typeof text === "string" ? [text, ...text.split(/[\s"'`=<>|;&(),:]+/)] : [],
  );
  const paths = [...new Set(words)]
    .filter((word) => /^[^\n\0]{1,1000}$/.test(word))
    .slice(0, MAX_WORDS)
    .flatMap((word) => {
      const path = resolve(folder, word.replace(HOME, homedir));
      if (statOf(path)) return [path, realPath(path)];
      // A word such as `process.env` only looks like a file.
      return /^\.|[\\/]/.test(word) ? [path] : [];
    });
  return redactor.withheldAmong(new Set(paths));
}

/** The files under a folder, with or without git. */
export async function listFiles(root: string, { ignored = false } = {}): Promise<string[]> {
  const list = async (...flags: string[]) =>
    (await gitFields(root, ["ls-files", "-z", "--others", "--exclude-standard", ...flags])).map((name) =>
      join(root, name),
    );
  const withoutGit = () => walk(root, MAX_WALKED.outsideGit).files;
  if (!findCheckout(root)) return withoutGit();
  const listings = Promise.all([list("--cached"), ignored ? list("--ignored", "--directory") : []]);
  return listings.then(([listed, hidden]) => [...listed, ...expand(hidden, MAX_WALKED.ignored)], withoutGit);
}

/** Replaces each folder with its topmost files. Each gets a share, so that build output hides no `secrets/`. */
function expand(paths: string[], maxEntries: number): string[] {
  const isFolder = (path: string) => /[\\/]$/.test(path);
  const folders = paths.filter((path) => isFolder(path) && !NOT_WALKED.test(path));
  const share = Math.max(maxEntries / folders.length, MIN_SHARE);
  const inFolders = folders.slice(0, maxEntries / MIN_SHARE).flatMap((folder) => walk(folder, share).files);
  return [...paths.filter((path) => !isFolder(path)), ...inFolders];
}
