import { readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import {
  discardsOf,
  type Effect,
  isTemporary,
  movedInto,
  type PathEffect,
  type RunEffect,
  selects,
  type Workspace,
} from "@reflexkit/rule-engine";
import { findCheckout, realPath, statOf, worktreesOf } from "@reflexkit/worktree";
import type { GitThreat, PathThreat, Selector, Threat } from "@reflexkit/worktree/loss";
import { headBefore, safelyDeleted, stashesBefore } from "./earlier-steps.ts";

/** What one effect threatens. `unknown` says which of its names cannot be told; the threats then cover all it may mean. */
export interface Threats {
  threats: Threat[];
  unknown?: string;
}

export function pathThreats(effect: PathEffect, effects: readonly Effect[], workspace: Workspace): Threats {
  const kind = effect.kind === "delete" ? "delete" : "overwrite";
  const origins = movedInto(effect, effects).filter((path) => !isTemporary(path, workspace));
  const threats = origins.map((path): PathThreat => ({ kind, path }));
  if (isTemporary(effect.real, workspace) && !workspace.temp.includes(effect.real)) return { threats };

  // A path whose start is unknown most likely lies in the project.
  const path = `${workspace.root}/${effect.real}`;
  const located = effect.real.startsWith("…") ? { ...effect, path, real: path, glob: undefined } : effect;
  const target = targetOf(located, effects[effect.run ?? -1]);
  return { threats: target ? [...threats, { kind, ...target }] : threats };
}

/** These put a new file in the place of a link, where other programs write through it. */
const LINK_REPLACERS = ["ln", "mv", "install", "rsync"];

function targetOf(effect: PathEffect, run: Effect | undefined): Omit<PathThreat, "kind"> | undefined {
  const { kind, path, real, certainty, glob, filter, recursive, from: [source] = [] } = effect;
  if (certainty !== "exact" || filter) {
    const uncertain = glob === undefined ? certainty !== "exact" : glob.includes("…");
    return { path: knownFolderOf(real), select: bySelection(effect), uncertain };
  }
  if (run?.kind === "run" && LINK_REPLACERS.includes(run.program) && statOf(path)?.isSymbolicLink()) {
    if (!statOf(real)?.isDirectory() || run.program === "ln") return { path };
  }
  if (statOf(real)?.isDirectory()) {
    // A folder from another machine may have any of these files.
    if (kind === "write" && recursive && (!source || isUnknown(source))) {
      return {
        path: real,
        select: (path, isFolder) => (path.endsWith(`${sep}.git`) ? "skip" : isFolder ? "enter" : "take"),
        uncertain: true,
      };
    }
    if (source) return { path: real, select: byCounterpart(effect, source) };
    return kind === "delete" && recursive ? { path: real } : undefined;
  }
  // A redirection may change what it passes on.
  return run && source && isSameFile(source, real) ? undefined : { path: real };
}

/** The innermost folder of a path that has no unknown part. */
export const knownFolderOf = (path: string): string => path.replace(/\/[^/]*….*$/s, "") || "/";

function bySelection(effect: PathEffect): Selector {
  const { glob, recursive } = effect;
  // The pattern starts from the folder as the command spells it, and the search from the real one.
  const [written, real] = [knownFolderOf(effect.path), realPath(resolve(knownFolderOf(effect.real)))];
  const pattern = { ...effect, glob: glob ?? `${effect.path}${effect.certainty === "exact" ? "/**/*" : ""}` };
  const depth = /\*\*|…/.test(pattern.glob) ? Infinity : pattern.glob.split("/").length;
  return (found, isFolder) => {
    const path = `${written.replace(/\/$/, "")}/${relative(real, found).replaceAll(sep, "/")}`;
    if (path.endsWith("/.git") && !pattern.glob.includes(".git")) return "skip";
    if (selects(pattern, path, isFolder) && (recursive || !isFolder)) return "take";
    return path.split("/").length < depth ? "enter" : "skip";
  };
}

/** A copy of a folder overwrites the files that its source has too, and a mirror deletes the others. */
function byCounterpart({ kind, real }: PathEffect, source: string): Selector {
  const folder = realPath(resolve(real));
  // A source on another machine may have any file, or none.
  if (source.includes("…")) return () => (kind === "delete" ? "take" : "skip");
  return (path, isFolder) => {
    const counterpart = resolve(source, relative(folder, path));
    if (!statOf(counterpart)) return kind === "delete" ? "take" : "skip";
    return isFolder ? "enter" : kind === "delete" || isSameFile(counterpart, path) ? "skip" : "take";
  };
}

const MAX_COMPARED_BYTES = 16 * 2 ** 20;

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [statOf(a), statOf(b)];
  if (a === b || !first?.isFile() || !second?.isFile() || first.size !== second.size) return false;
  return first.size <= MAX_COMPARED_BYTES && readFileSync(a).equals(readFileSync(b));
}

export function gitThreats(run: RunEffect, effects: readonly Effect[], workspace: Workspace): Threats {
  const { cwd, flags, operands } = run;
  if (run.remote) return { threats: [], unknown: "it runs on another machine or in a container" };
  if (cwd.includes("…")) return { threats: [], unknown: "the folder that it runs in is not known" };
  if (isRedirected(run)) return { threats: [], unknown: "it names a git folder or a work tree of its own" };
  const onRemote = operands[0] === "push";
  if (!onRemote && isScratch(cwd, workspace)) return { threats: [] };

  const { content, pathspecs, source, refs, stash, checkouts } = discardsOf(run) ?? {};
  const names = [...(pathspecs ?? []), ...(refs ?? []).map(({ name }) => name), ...(checkouts ?? []), stash ?? ""];
  const head = headBefore(run, effects);
  const threat: GitThreat = {
    kind: "git",
    cwd,
    content,
    pathspecs: pathspecs?.some(isUnknown) ? [":/"] : pathspecs,
    source,
    deletes: operands[0] === "rm",
    inSubmodules: operands[0] === "submodule",
    recurses: flags.includes("--no-recurse-submodules") ? false : flags.includes("--recurse-submodules") || undefined,
    spares: {
      folders: operands.length === 1 && !flags.includes("-d"),
      repositories: run.argv.join(" ").match(/(?<= -[a-zX]*)f|--force/g)?.length === 1,
      patterns: flags.flatMap((flag) => /^--exclude=(.+)/s.exec(flag)?.[1] ?? []),
    },
    refs: refs?.concat(onRemote ? safelyDeleted(run, effects) : []).map(({ name, to }) => ({
      name: name === "HEAD" ? head : isUnknown(name) && !onRemote ? "refs/heads/" : name,
      to,
    })),
    onRemote,
    stash,
    checkouts: checkouts?.some(isUnknown) ? (operands[0] === "worktree" ? worktreesAround(cwd) : undefined) : checkouts,
  };
  // The entry that it drops is not there yet: it is what is now uncommitted.
  const stashed = stash && stashesBefore(run, effects);
  const threats = stashed
    ? [
        ...stashed.map((kinds): GitThreat => ({ kind: "git", cwd, content: kinds, pathspecs: [":/"] })),
        ...(stash === "all" ? [threat] : []),
      ]
    : [threat];
  return names.some(isUnknown) ? { threats, unknown: "a name in it is not known before it runs" } : { threats };
}

const isRedirected = ({ flags, env = {} }: RunEffect) =>
  flags.includes("--git-dir") || flags.includes("--work-tree") || "GIT_DIR" in env || "GIT_WORK_TREE" in env;

function worktreesAround(cwd: string): string[] {
  const checkout = findCheckout(realPath(resolve(cwd)));
  return checkout ? worktreesOf(checkout) : [];
}

const isUnknown = (name: string) => name.includes("…");

/** A worktree in the temporary folder shares its branches with a repository that is not. */
function isScratch(cwd: string, workspace: Workspace): boolean {
  const folder = realPath(resolve(cwd));
  return isTemporary((findCheckout(folder)?.commonDir ?? folder).replaceAll(sep, "/"), workspace);
}
