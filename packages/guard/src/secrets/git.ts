import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Effect, PathEffect, RunEffect } from "@reflexkit/rule-engine";
import { isSecretsFile, KnownSecrets, maskOutput, secretsFileAt } from "@reflexkit/secrets/strict";
import { commitOf, findCheckout, gitFields, gitLines, statOf, statusOf } from "@reflexkit/worktree";

/** The secrets files whose content a `git add`, a `git commit` or a copy would put into git, as absolute paths. */
export async function secretsEnteringGit(effect: Effect, effects: readonly Effect[]): Promise<string[]> {
  const paths =
    effect.kind === "run" ? await takenByGit(effect, effects) : effect.kind === "write" ? await copied(effect) : [];
  const candidates = [...new Set(paths)].filter(isSecretsFile);
  const verdicts = await Promise.all(candidates.map(hasSecrets));
  return candidates.filter((_, index) => verdicts[index]);
}

/** Files such as `.npmrc` are often committed, and rightly, so there the content decides. */
async function hasSecrets(path: string): Promise<boolean> {
  if (secretsFileAt(path)?.closedTo === "agent") return true;
  const text = statOf(path)?.isFile() ? await readFile(path, "utf8") : "";
  return maskOutput(text, { known: new KnownSecrets().addFile(path, text) }).secrets.length > 0;
}

async function copied({ real, from = [] }: PathEffect): Promise<readonly string[]> {
  let folder = dirname(real);
  while (!statOf(folder) && folder !== dirname(folder)) folder = dirname(folder);
  if (!findCheckout(folder)) return [];
  const isTracked = (await gitFields(folder, ["--literal-pathspecs", "ls-files", "-z", "--", real])).length > 0;
  // A new copy under an ordinary name would be committed with no question, since nothing marks it as secret.
  const isExposed =
    isTracked ||
    (!isSecretsFile(basename(real)) && (await gitLines(folder, ["check-ignore", "--", real])).length === 0);
  return isExposed ? from : [];
}

async function takenByGit(run: RunEffect, effects: readonly Effect[]): Promise<string[]> {
  const { cwd, operands, flags } = run;
  const has = (...wanted: string[]) => wanted.some((flag) => flags.includes(flag));
  const isCommit = operands[0] === "commit";
  // What cannot be known may be anything.
  const pathspecs = operands.slice(1).map((pathspec) => pathspec.replaceAll("…", "*"));
  const selection = ["--", ...(pathspecs.length > 0 ? pathspecs : [":/"])];
  const ignoring = has("-f", "--force") ? [] : ["--exclude-standard"];
  const untracked = isCommit || has("-u", "--update") ? [] : ["--others", ...ignoring];
  if (!statOf(cwd)) return [];

  const root = findCheckout(cwd)?.root;
  if (!root) {
    const startsRepository = effects.some((other) => other.kind === "run" && other.operands[0] === "init");
    return startsRepository ? withoutRepository(cwd, ["ls-files", "-z", ...untracked, ...selection]) : [];
  }
  const takesIndex = isCommit && (pathspecs.length === 0 || has("-i", "--include"));
  const takesFiles = !isCommit || pathspecs.length > 0 || has("-a", "--all");
  const list = (...options: string[]) => gitFields(cwd, ["ls-files", "-z", "--full-name", ...options, ...selection]);
  const [staged, tracked, others] = await Promise.all([
    takesIndex ? stagedIn(root) : [],
    takesFiles ? list("--cached") : [],
    untracked.length > 0 ? list(...untracked) : [],
  ]);
  // A tracked file that has not changed is in git already.
  const secret = tracked.filter(isSecretsFile);
  const changed = secret.length > 0 ? (await statusOf(root, secret)).modified : [];
  // Git refuses to add an ignored file by its name, but the attempt is worth a question.
  const named = pathspecs
    .map((path) => resolve(cwd, path))
    .filter((path) => !secret.some((one) => join(root, one) === path));
  const onDisk = [...[...changed, ...others].map((path) => join(root, path)), ...named];
  return [
    ...staged.map((path) => join(root, path)),
    ...onDisk.filter((path) => isSecretsFile(path) && statOf(path)?.isFile()),
  ];
}

async function stagedIn(root: string): Promise<string[]> {
  const emptyTree = async () => (await gitLines(root, ["hash-object", "-t", "tree", "--stdin"])).join();
  const base = (await commitOf(root, "HEAD")) ?? (await emptyTree());
  return gitFields(root, ["diff-index", "--cached", "-z", "--name-only", "--diff-filter=d", base]);
}

/** Git applies `.gitignore` only in a repository, so for `git init && git add .` it is lent an empty one. */
async function withoutRepository(folder: string, command: string[]): Promise<string[]> {
  const lent = await mkdtemp(join(tmpdir(), "reflex-"));
  try {
    await gitLines(lent, ["init", "--bare", "--template="]);
    const paths = await gitFields(folder, [`--git-dir=${lent}`, `--work-tree=${folder}`, ...command]);
    return paths.map((path) => join(folder, path));
  } finally {
    await rm(lent, { recursive: true, force: true });
  }
}
