// Which changes, and which lines of them, are the agent's. Nothing here reads a disk.
import {
  ABSENT,
  type Activity,
  authorOf,
  type Content,
  couldWrite,
  type Change as FileChange,
  type Revision,
  withoutOwnRevisions,
} from "@reflexkit/worktree";
import type { Change } from "../selection/change.ts";
import type { Edit } from "./state.ts";

/** File times lag the clock by up to this much. */
const TICK_MS = 4;

/** What is known of one agent's doings, or of several others' together. */
export interface Doings {
  calls: readonly Activity[];
  edits: readonly Edit[];
}

export interface Evidence {
  since: number;
  own: Doings;
  others: Doings;
  /** The files that an earlier look at this turn found to be the agent's. */
  known: ReadonlySet<string>;
  load(version: string | undefined, near: Content[]): Content | undefined;
}

/** The agent's part of a change, with what others did to the file put into `before`. Undefined if it has no part. */
export function agentsPart(change: FileChange, evidence: Evidence): Change | undefined {
  const { path, after } = change;
  const { since, own, others, known, load } = evidence;
  const onFile = ({ edits }: Doings) => edits.filter((edit) => edit.path === path);
  const [ours, theirs] = [onFile(own), onFile(others)];
  const revisions = revisionsOf(change, ours, theirs, evidence);
  const base = withoutOwnRevisions(change.before, revisions);
  const format = change.before.version === ABSENT.version ? after.format : change.before.format;
  const before = base === change.before ? base : { ...base, format };
  // The note of an edit may still be on its way.
  const byTool = ours.length > 0 || own.calls.some(({ anywhere, paths }) => !anywhere && paths.includes(path));
  if (ours.length > 0 || known.has(path)) {
    const programs = own.calls.filter(({ anywhere }) => anywhere);
    const isExplained =
      [...ours, ...theirs].some((edit) => edit.after === after.version) || revisions.at(-1)?.own === false;
    return {
      ...change,
      before,
      byTool,
      inDoubt: !isExplained && authorOf(change, programs) === "other",
    };
  }

  const last = theirs.at(-1);
  const isTheirVersion = last?.after === after.version;
  if (isTheirVersion && theirs.some((edit) => !load(edit.before, []))) return undefined;
  // The file's time is then that of another session's edit, and what those edits do not explain was done earlier.
  const times = isTheirVersion ? [[since, last.at] as const] : change.times;
  const rivals = others.calls.filter((call) => !theirs.some((edit) => isCallOf(edit, call)));
  if (authorOf({ path, times }, own.calls, rivals) === "other") return undefined;
  const foreground = own.calls.filter(({ background }) => !background);
  return { ...change, before, byTool, inDoubt: authorOf({ path, times }, foreground, rivals) !== "agent" };
}

const isCallOf = ({ call, path, at }: Edit, { id, paths, start }: Activity): boolean =>
  call !== undefined && call === id && start <= at && paths.includes(path);

/**
 * The versions that edit tools saw the file go through. What happened between two edits, at a time when no other call
 * of the agent could have written the file, is someone else's typing.
 */
function revisionsOf(
  change: FileChange,
  ours: Edit[],
  theirs: Edit[],
  { since, own, others, load }: Evidence,
): Revision[] {
  const { path, before, after, times, hasIncoming = false } = change;
  if (ours.length + theirs.length === 0) return [];
  const timed = (edit: Edit, { calls }: Doings, isOurs: boolean) => {
    const call = calls.findLast((other) => isCallOf(edit, other));
    return { ...edit, isOurs, call, at: call?.start ?? edit.at };
  };
  // Edits are noted in the background, and so in any order.
  const edits = [
    ...ours.map((edit) => timed(edit, own, true)),
    ...theirs.map((edit) => timed(edit, others, false)),
  ].sort((a, b) => a.at - b.at);
  const unexplained = own.calls.filter((call) => edits.every((edit) => edit.call !== call));
  const couldBeOurs = (from: number, to: number) => unexplained.some((call) => couldWrite(call, path, [from, to]));

  const revisions: Revision[] = [];
  // `before` has what git brought in, which the first edit may not have seen yet.
  let [previousAt, isOwn] = [since, hasIncoming];
  function add(content: Content | undefined, isOurs: boolean): void {
    // A step whose result was not kept becomes part of the next.
    isOwn ||= isOurs;
    if (!content) return;
    revisions.push({ content, own: isOwn });
    isOwn = false;
  }
  for (const edit of edits) {
    // A call that began after the file's last write has not written it. A copy may keep an older time, which says nothing.
    const writtenAt = edit.call?.before?.[path] ?? 0;
    add(
      load(edit.before, [before, after]),
      couldBeOurs(previousAt, writtenAt > previousAt ? writtenAt + TICK_MS : edit.at),
    );
    add(load(edit.after, [before, after]), edit.isOurs);
    previousAt = edit.at;
  }
  add(after, couldBeOurs(previousAt, Math.max(...times.map(([, to]) => to))));
  return revisions;
}
