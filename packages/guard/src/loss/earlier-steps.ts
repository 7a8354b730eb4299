// Git and the disk are asked before a call runs. This file allows for what the call's own earlier steps will change.
import { discardsOf, type Effect, type PathEffect, type RunEffect } from "@reflexkit/rule-engine";
import { within } from "@reflexkit/worktree";
import type { DroppedRef, GitThreat, LostFile } from "@reflexkit/worktree/loss";

const COPIERS = ["cp", "mv", "rsync", "git"];

const before = (effect: Effect, effects: readonly Effect[]) => effects.slice(0, effects.indexOf(effect));

/** The earlier git commands in the same folder, of those with these subcommands. */
const gitBefore = (run: RunEffect, effects: readonly Effect[], ...subcommands: string[]) =>
  before(run, effects).filter(
    (other): other is RunEffect =>
      other.kind === "run" &&
      other.program === "git" &&
      other.cwd === run.cwd &&
      subcommands.includes(`${other.operands[0]}`),
  );

/** The ref that `HEAD` will stand for. */
export function headBefore(run: RunEffect, effects: readonly Effect[]): string {
  const last = gitBefore(run, effects, "checkout", "switch").findLast(({ flags }) => !flags.includes("--"));
  const created = last?.flags.flatMap((flag) => /^-[bBcC]=(.+)/.exec(flag)?.[1] ?? []);
  const branch = created?.[0] ?? last?.operands[1];
  return branch && /^[^-…]+[^…]*$/.test(branch) ? `refs/heads/${branch}` : "HEAD";
}

/** What the stash entry contains that an earlier step has made, if no later one has applied it. */
export function stashesBefore(run: RunEffect, effects: readonly Effect[]): GitThreat["content"][] | undefined {
  const last = gitBefore(run, effects, "stash").findLast(({ operands }) => !/^(?:list|show)$/.test(`${operands[1]}`));
  if (!last || !/^(?:push|save)$/.test(last.operands[1] ?? "push")) return undefined;
  const has = (flag: string) => last.flags.includes(flag);
  if (has("--all"))
    return [
      ["unstaged", "staged"],
      ["untracked", "ignored"],
    ];
  return has("--include-untracked") ? [["unstaged", "staged"], ["untracked"]] : [["unstaged", "staged"]];
}

/** Tells the files that an earlier step stashes or copies, so that this one destroys nothing. */
export function keptFiles(effect: Effect, effects: readonly Effect[]): (file: LostFile) => boolean {
  if (effect.kind === "run") {
    const stash = gitBefore(effect, effects, "stash").at(-1);
    const isWhole =
      stash && (stash.operands.length <= 2 || stash.operands[1] === "save") && !stash.flags.includes("-k");
    const kinds = isWhole && !effect.discards?.stash ? (stashesBefore(effect, effects)?.flat() ?? []) : [];
    const copied = copiedBefore(effect, effects);
    return ({ path, state }) =>
      kinds.some((kind) => kind === (state === "changed" ? "unstaged" : state)) || copied(path);
  }
  if (effect.kind !== "write" && effect.kind !== "delete") return () => false;
  const copied = copiedBefore(effect, effects);
  return isEditThroughCopy(effect, effects) ? () => true : ({ path }) => copied(path);
}

function copiedBefore(effect: Effect, effects: readonly Effect[]): (path: string) => boolean {
  const removed = effects.flatMap((other) => (other.kind === "delete" && other.change === "remove" ? other.real : []));
  const sources = before(effect, effects).flatMap((other) => {
    if (other.kind !== "write" || ("real" in effect && other.real === effect.real)) return [];
    const run = effects[other.run ?? -1];
    if (run?.kind !== "run" || !COPIERS.includes(run.program)) return [];
    return removed.some((path) => covers(path, other.real)) ? [] : (other.from ?? []);
  });
  return (path) => sources.some((source) => covers(source, path));
}

const covers = (folder: string, path: string) => folder === path || within(folder, path) !== undefined;

/** As in `jq . a.json > tmp && mv tmp a.json`. */
const isEditThroughCopy = (effect: PathEffect, effects: readonly Effect[]) =>
  effect.kind === "write" &&
  before(effect, effects).some(
    (other) => other.kind === "write" && effect.from?.includes(other.real) && other.from?.includes(effect.real),
  );

/** Whether an earlier step merges or pushes the branch, puts another at its commit, or applies the stash entry. */
export function isRefKept({ name }: DroppedRef, run: RunEffect, effects: readonly Effect[]): boolean {
  if (name === "refs/stash") return gitBefore(run, effects, "stash").some(({ operands }) => operands[1] === "apply");
  const branch = name.replace("refs/heads/", "");
  const movesHead = run.discards?.refs?.some((ref) => ref.name === "HEAD") && headBefore(run, effects) === "HEAD";
  return gitBefore(run, effects, "merge", "push", "branch", "tag").some(({ operands, flags }) => {
    if (flags.includes("--delete")) return false;
    if (operands[0] === "merge" || operands[0] === "push") return operands.includes(branch, 1);
    return operands[2] === undefined
      ? movesHead && operands.length === 2 && flags.length === 0
      : operands[2] === branch;
  });
}

/** `git branch -d` also deletes a branch that only its remote branch has, so it must not count on that one staying. */
export const safelyDeleted = (run: RunEffect, effects: readonly Effect[]): { name: string }[] =>
  gitBefore(run, effects, "branch")
    .filter(({ flags, discards }) => flags.includes("-d") && !discards)
    .flatMap(({ operands }) => operands.slice(1).map((branch) => ({ name: `refs/heads/${branch}` })));

/** Whether the call pulls and then deletes this branch on the remote, as one does once its pull request is merged. */
export function isTidiedAfterPull({ name }: DroppedRef, effects: readonly Effect[]): boolean {
  const branch = name.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");
  return effects.some(
    (run) =>
      run.kind === "run" &&
      run.operands[0] === "push" &&
      discardsOf(run)?.refs?.some((ref) => ref.name === `refs/remotes/${run.operands[1]}/${branch}`) &&
      gitBefore(run, effects, "pull").length > 0,
  );
}
