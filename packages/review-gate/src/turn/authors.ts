// Which changes, and which lines of them, are the agent's. Nothing here reads a disk.
import {
  type Activity,
  advanceBase,
  authorOf,
  type Content,
  couldWrite,
  type Change as FileChange,
} from "@reflexkit/worktree";
import type { Change } from "../selection/change.ts";
import type { Edit } from "./state.ts";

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

/** The agent's part of a change, with `before` advanced past what others did to the file. Undefined if it has none. */
export function agentsPart(change: FileChange, evidence: Evidence): Change | undefined {
  const { path, after } = change;
  const { since, own, others, known } = evidence;
  const load = (version: string | undefined) => evidence.load(version, [change.before, after]);
  const [ours, theirs] = [own, others].map(({ edits }) => edits.filter((edit) => edit.path === path)) as [
    Edit[],
    Edit[],
  ];

  let { before, times } = change;
  const steps = [...theirs.map(({ before: from, after: to }) => ({ from, to })), ...gapsAround(change, ours, evidence)];
  for (const step of steps) {
    const [from, to] = [load(step.from), load(step.to)];
    if (from && to)
      before = advanceBase(
        before,
        { from: { ...from, format: before.format }, to: { ...to, format: before.format } },
        after,
      );
  }
  if (ours.length > 0 || known.has(path)) return { ...change, before, byTool: ours.length > 0 };

  const last = theirs.at(-1);
  if (last?.after === after.version) {
    if (theirs.some((edit) => !load(edit.before))) return undefined;
    // The file's time is that of another session's edit. What its edits do not explain was done earlier.
    times = [[since, last.at]];
  }
  const rivals = others.calls.filter((call) => !theirs.some((edit) => isCallOf(edit, call)));
  const author = authorOf({ path, times }, own.calls, rivals);
  if (author === "other") return undefined;
  const foreground = own.calls.filter(({ background }) => !background);
  return { ...change, before, inDoubt: authorOf({ path, times }, foreground, rivals) !== "agent" };
}

const isCallOf = ({ call, path }: Edit, { id, paths }: Activity): boolean =>
  call !== undefined && call === id && paths.includes(path);

/**
 * What happened to a file before, between and after the agent's edits of it, at times when no other call of the agent
 * could have written it. That is someone else's typing.
 */
function gapsAround({ path, before, after, times }: FileChange, edits: Edit[], { since, own }: Evidence) {
  const timed = edits.flatMap((edit) => {
    const call = own.calls.findLast((other) => isCallOf(edit, other) && other.start <= edit.at);
    return call ? { ...edit, call } : [];
  });
  if (edits.length === 0 || timed.length < edits.length) return [];
  // Edits are noted in the background, and so in any order.
  timed.sort((a, b) => a.call.start - b.call.start);
  const unexplained = own.calls.filter((call) => timed.every((edit) => edit.call !== call));
  const lastWrite = Math.max(...times.map(([, to]) => to));

  const ends = [
    ...timed.map((edit) => ({ version: edit.before, at: edit.call.start })),
    { version: after.version, at: lastWrite },
  ];
  return ends.flatMap(({ version: to, at }, index) => {
    const previous = timed[index - 1];
    const from = previous?.after ?? before.version;
    // An edit that was noted late was read with a later one already in it.
    const isOvertaken = previous && timed.slice(index).some((later) => later.after === from);
    const isAgents = unexplained.some((call) => couldWrite(call, path, [previous?.call.start ?? since, at]));
    return from === to || isOvertaken || isAgents ? [] : { from, to };
  });
}
