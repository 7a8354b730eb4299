import { join } from "node:path";
import { commitOf, gitBytes, gitFields, gitLines, mergeBase } from "../git/run.ts";
import { statOf } from "../paths.ts";
import type { DroppedRef, GitThreat } from "./threat.ts";

export const STASH = "refs/stash";

/** Deployments and other people rely on these remote branches, merged or not. */
const LONG_LIVED =
  /^refs\/remotes\/[^/]+\/(?:main|master|trunk|dev|develop(?:ment)?|next|stable|staging|prod(?:uction)?|gh-pages|release.*|v?\d[\d.x]*)$/;

export const isRemote = (ref: string): boolean => ref.startsWith("refs/remotes/");

/** How far back a branch is searched for a squash merge. */
const MAX_SQUASH_CANDIDATES = 100;

export interface Refs {
  /** Each ref's commit. `HEAD` is among them only while it is detached. */
  ids: Map<string, string>;
  /** The ref that is checked out here. */
  head: string;
  /** The branches that are checked out elsewhere, each with its worktree. */
  elsewhere: Map<string, string>;
}

export async function readRefs(root: string): Promise<Refs> {
  const format = ["objectname", "refname", "symref", "HEAD", "worktreepath"].map((field) => `%(${field})`).join("%00");
  const refs: Refs = { ids: new Map(), head: "HEAD", elsewhere: new Map() };
  for (const line of await gitLines(root, ["for-each-ref", `--format=${format}`])) {
    const [id = "", name = "", symref, mark, worktree] = line.split("\0");
    if (name !== STASH && !symref) refs.ids.set(name, id);
    if (mark === "*") refs.head = name;
    else if (worktree) refs.elsewhere.set(name, worktree);
  }
  const detached = refs.head === "HEAD" && (await commitOf(root, "HEAD"));
  if (detached) refs.ids.set("HEAD", detached);
  return refs;
}

/** How many commits lead to `id` and to none of `kept`. */
export async function countCommits(root: string, id: string, kept: readonly string[]): Promise<number> {
  const input = `${[id, ...kept.map((tip) => `^${tip}`)].join("\n")}\n`;
  return Number(await gitLines(root, ["rev-list", "--count", "--stdin"], { input }));
}

/** `all` is every threat to this repository, since two branches that go together do not keep each other's commits. */
export async function droppedRefs(root: string, threat: GitThreat, all: readonly GitThreat[]): Promise<DroppedRef[]> {
  if (!threat.refs && !threat.stash) return [];
  const { ids, head, elsewhere } = await readRefs(root);
  const namesOf = ({ name }: { name: string }) =>
    name.endsWith("/") ? [...ids.keys()].filter((ref) => ref.startsWith(name)) : [name === "HEAD" ? head : name];
  const doomed = new Set(all.flatMap(({ refs = [] }) => refs.flatMap(namesOf)));
  const tipsOf = (names: string[]) => [...new Set(names.flatMap((name) => ids.get(name) ?? []))];
  const others = [...ids.keys()].filter((name) => !doomed.has(name));
  const staying = tipsOf(others);
  // A worktree's branch starts from the one that is moved, and is soon deleted. It is no place for that one's commits.
  const linked = new Set([...elsewhere].flatMap(([name, path]) => (statOf(join(path, ".git"))?.isFile() ? name : [])));
  const lasting = tipsOf(others.filter((name) => !linked.has(name)));

  const trunks = tipsOf(others.filter((name) => LONG_LIVED.test(name))).slice(0, 5);

  const dropped = await droppedStashes(root, threat.stash, staying);
  for (const ref of threat.refs ?? []) {
    const to = ref.to === undefined ? undefined : await commitOf(root, ref.to);
    const kept = to ? [...lasting, to] : staying;
    for (const name of namesOf(ref)) {
      const id = ids.get(name);
      if (!id || id === to || (isRemote(name) && !threat.onRemote)) continue;
      const commits = await countCommits(root, id, kept);
      const targets = [to, doomed.has(head) ? undefined : ids.get(head), ...trunks];
      dropped.push({ root, name, id, commits, merged: commits > 0 && (await isSquashed(root, id, targets)), kept });
    }
  }
  return dropped;
}

/** Throws unless each remote branch is a topic branch whose commits a fetch or a push has shown. */
export async function assertKnownTopics(cwd: string, { refs = [] }: GitThreat): Promise<void> {
  const { ids } = await readRefs(cwd);
  const defaults = await gitLines(cwd, ["for-each-ref", "--format=%(symref)", "refs/remotes/*/HEAD"]);
  for (const { name } of refs.filter((ref) => isRemote(ref.name))) {
    const branch = name.replace("refs/remotes/", "");
    if (LONG_LIVED.test(name) || defaults.includes(name)) throw new Error(`others may rely on ${branch}`);
    if (!ids.has(name)) throw new Error(`${branch} has not been fetched`);
  }
}

/** Whether a repository has a commit or a stash entry that none of its remotes has. */
export async function hasOwnCommits(gitDir: string): Promise<boolean> {
  if (!statOf(join(gitDir, "HEAD"))) return true;
  const tips = ["--ignore-missing", "HEAD", STASH, "--branches"];
  return (await gitLines(gitDir, ["--git-dir=.", "rev-list", "-1", ...tips, "--not", "--remotes", "--"])).length > 0;
}

async function isSquashed(root: string, id: string, targets: (string | undefined)[]): Promise<boolean> {
  for (const target of new Set([...targets, await commitOf(root, "refs/remotes/origin/HEAD")])) {
    const base = target && (await mergeBase(root, target, id));
    if (!target || !base) continue;
    if ((await hasChangesOf(root, target, base, id)) || (await hasPatchOf(root, target, base, id))) return true;
  }
  return false;
}

/** Whether one commit of `target` makes the changes from `base` to `tip`, in files that others have changed too. */
async function hasPatchOf(root: string, target: string, base: string, tip: string): Promise<boolean> {
  const diff = ["diff-tree", "-r", "--patch", "--full-index"];
  const names = await gitFields(root, ["diff-tree", "-r", "--name-only", "-z", base, tip]);
  const recent = ["rev-list", "--no-merges", `--max-count=${MAX_SQUASH_CANDIDATES}`, `${base}..${target}`];
  const input = await gitBytes(root, ["--literal-pathspecs", ...recent, "--", ...names.slice(0, 1)]);
  if (input.length === 0) return false;
  const idsOf = async (patches: Buffer) =>
    (await gitLines(root, ["patch-id", "--stable"], { input: patches })).map((line) => line.split(" ")[0]);
  const [own] = await idsOf(await gitBytes(root, [...diff, base, tip]));
  return (await idsOf(await gitBytes(root, [...diff, "--stdin"], { input }))).includes(own);
}

/** Whether `target` has each file that changed from `base` to `tip`, just as `tip` has it. */
async function hasChangesOf(root: string, target: string, base: string, tip: string): Promise<boolean> {
  const differing = (from: string) => gitFields(root, ["diff-tree", "-r", "--name-only", "-z", from, tip]);
  const [changed, missing] = await Promise.all([differing(base), differing(target).then((names) => new Set(names))]);
  return changed.length > 0 && !changed.some((name) => missing.has(name));
}

export async function readStash(root: string): Promise<{ id: string; message: string }[]> {
  const lines = await gitLines(root, ["log", "-g", "--ignore-missing", "--format=%H %gs", STASH, "--"]);
  return lines.map((line) => ({ id: line.slice(0, line.indexOf(" ")), message: line.slice(line.indexOf(" ") + 1) }));
}

async function droppedStashes(root: string, which: string | undefined, kept: string[]): Promise<DroppedRef[]> {
  if (!which) return [];
  const position = /^(?:stash@\{)?(\d+)\}?$/.exec(which)?.[1];
  const entries = (await readStash(root)).filter((_, at) => position === undefined || at === Number(position));
  const dropped: DroppedRef[] = [];
  for (const entry of entries) {
    const [merged, appliedSince] = await Promise.all([isCommitted(root, entry.id), appliedTime(root, entry.id)]);
    dropped.push({ root, name: STASH, ...entry, commits: 1, merged, appliedSince, kept });
  }
  return dropped;
}

/** Whether HEAD has all of a stash entry. One that only matches the files on disk may be their backup. */
const isCommitted = async (root: string, id: string): Promise<boolean> =>
  !(await commitOf(root, `${id}^3`)) && hasChangesOf(root, "HEAD", `${id}^`, id);

/** When the entry was made, if none of its files is still as stashing left it. */
async function appliedTime(root: string, id: string): Promise<number | undefined> {
  const changes = (...trees: string[]) => gitFields(root, ["diff-tree", "-r", "-z", "--diff-filter=d", ...trees]);
  const untracked = await commitOf(root, `${id}^3`);
  const fields = [
    ...(await changes(`${id}^`, id)),
    ...(untracked ? await changes("--root", "--no-commit-id", untracked) : []),
  ];
  // Each change is two fields: the modes and ids before and after, and the name.
  const names = fields.filter((_, at) => at % 2 === 1);
  if (!names.every((name) => !name.includes("\n") && statOf(join(root, name))?.isFile())) return undefined;
  const input = names.map((name) => `./${name}\n`).join("");
  const onDisk = await gitLines(root, ["hash-object", "--no-filters", "--stdin-paths"], { input });
  if (onDisk.some((blob, at) => blob === fields[at * 2]?.split(" ")[2])) return undefined;
  return Number(await gitLines(root, ["log", "-1", "--format=%ct", id])) * 1000;
}
