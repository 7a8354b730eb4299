import { basename, dirname } from "node:path";
import {
  type ChangeOptions,
  type ChangeSet,
  changesSince,
  couldWrite,
  findCheckout,
  snapshotAt,
  worktreesOf,
} from "@reflexkit/worktree";
import type { SessionContext } from "../context.ts";
import { ledgerIn } from "../ledger/state.ts";
import type { Command, Failure } from "../options.ts";
import { loadCopy, saveCopy } from "../redaction/copies.ts";
import { Redactor } from "../redaction/redactor.ts";
import { learnWithheld, withheldNamedBy } from "../redaction/withheld.ts";
import type { Change, Omission, Selection } from "../selection/change.ts";
import { selectChanges } from "../selection/select.ts";
import { agentsPart } from "./authors.ts";
import { carriedInto, withCarried } from "./carry.ts";
import { commandsOf, doingsOf, type Records, recordsOf } from "./doings.ts";
import { recaller } from "./snapshot.ts";
import type { Carried, Turn } from "./turn.ts";

/** What the agent has changed in its turn, with what is carried into it, as far as that may be sent. */
export interface Work extends Selection {
  collectedAt: number;
  carried: Carried[];
  /** The ids of the findings that another session answers for. */
  foreign: string[];
  /** Missing when nothing has changed. */
  redactor?: Redactor;
  commands: Command[];
  /** Somewhere, only tool edits could be seen. */
  isPartial: boolean;
  failure?: Failure;
}

export async function workOf(context: SessionContext, turn: Turn): Promise<Work> {
  const collectedAt = Date.now();
  const records = await recordsOf(context, turn);
  const found = await foundSince(context, turn, records);
  const own = await agentsChanges(context, turn, records, found.changes);
  const { carried, foreign } = await carriedInto(context, turn, own);
  const changes = withCarried(context, own, carried);

  const mayHaveWritten = records.calls?.some(({ anywhere }) => anywhere) ?? !(turn.snapshot && turn.earlier);
  const unseen = mayHaveWritten ? found.unseen : [];
  const omissions = [
    ...unseen.map(({ path, reason }) => ({ path, reason: `only tool edits were seen: ${reason.replace(/\.$/, "")}` })),
    ...inOtherProjects(context, records),
  ];
  const gitFailure = found.unseen.find(({ cause }) => cause === "git")?.reason;
  const message = `Only tool edits are reviewed, since ${gitFailure}`;
  const failure = gitFailure ? { kind: "git", message, remedy: "Make `git status` work here." } : undefined;
  const work = { collectedAt, carried, foreign, isPartial: found.unseen.length > 0, failure };
  if (changes.length === 0) return { ...work, changes, omissions, commands: [] };

  const [redactor, commands = []] = await Promise.all([
    Redactor.open(context),
    commandsOf(context, context.session, turn.startedAt),
  ]);
  await learnWithheld(redactor, [context.root, ...changes.map(({ root }) => root)]);
  const sendable: Command[] = [];
  for (const command of commands) {
    // It may have copied a secrets file in from anywhere.
    const named = await withheldNamedBy(redactor, context.project, command.command);
    await redactor.remember(named.flatMap((path) => redactor.learn(path)));
    if (named.length === 0) sendable.push(command);
  }
  const selection = await selectChanges(context, redactor, changes);
  // A later turn may need them, for a change that is carried or a finding that it returns to.
  for (const content of selection.changes.flatMap(({ before, after }) => [before, after]))
    saveCopy(context, redactor, content);
  return { ...work, ...selection, omissions: [...omissions, ...selection.omissions], redactor, commands: sendable };
}

/** All that differs from the turn's snapshot, whoever did it. */
async function foundSince(context: SessionContext, turn: Turn, records: Records): Promise<ChangeSet> {
  const { calls = [], peers } = records;
  const edits = records.edits.filter(({ path }) => context.contains(path));
  const recall = recaller(context, turn.lineHashes);
  const options: ChangeOptions = {
    written: edits.map(({ path, after }) => ({ path, version: after })),
    include: await otherCheckouts(context, turn, records),
    exclude: peers.flatMap(({ roots }) => roots).filter((root) => root !== context.root),
    recall(path, version, near) {
      const first = edits.find((edit) => edit.path === path);
      const beforeEdit = loadCopy(context, first?.before, near);
      const noted = version && recall(version, beforeEdit ? [...near, beforeEdit] : near);
      if (noted || !first || !beforeEdit) return noted || undefined;
      // The text before the first edit will do, unless another call may have changed the file earlier.
      const isFirst = calls.every(
        (call) => call.id === first.call || !couldWrite(call, path, [turn.startedAt, first.at]),
      );
      return isFirst ? { ...beforeEdit, format: first.format } : undefined;
    },
  };
  if (turn.snapshot) return changesSince(turn.snapshot, options);
  const { changes } = await changesSince(snapshotAt(context.root, turn.startedAt || Date.now() + 1), options);
  const reason = "the start of the turn was not recorded";
  return { changes, unseen: turn.startedAt ? [] : [{ path: context.root, reason, cause: "other" }] };
}

/** The checkouts that the agent's calls write in, and the older worktrees that its commands name. Others may work there. */
async function otherCheckouts(context: SessionContext, turn: Turn, { calls = [] }: Records): Promise<string[]> {
  const folders = new Set(calls.flatMap(({ paths }) => paths.map((path) => dirname(path))));
  const written = [...folders].flatMap((folder) => findCheckout(folder)?.root ?? []).filter(context.contains);
  const home = findCheckout(context.root);
  const worktrees = home ? [home.main, ...worktreesOf(home)].filter((root) => root !== home.root) : [];
  const commands = worktrees.length > 0 ? await commandsOf(context, context.session, turn.startedAt) : undefined;
  const text = commands?.map(({ command }) => command).join("\n") ?? "";
  const words = new Set(text.split(/[^\p{L}\p{N}_.+@-]+/u));
  return [...written, ...worktrees.filter((root) => words.has(basename(root)) || text.includes(root))];
}

async function agentsChanges(context: SessionContext, turn: Turn, records: Records, all: ChangeSet["changes"]) {
  if (all.length === 0) return [];
  const doings = await doingsOf(
    context,
    turn,
    records,
    all.map(({ path }) => path),
  );
  const known = new Set(turn.changed.map(({ path }) => path));
  const load = loadCopy.bind(undefined, context);
  const earlier = new Map(turn.earlier?.map(({ path, version }) => [path, version]));
  const changes = all.flatMap((change): Change | [] => {
    const left = load(earlier.get(change.path), [change.after]);
    const before = left ? { ...left, format: change.after.format } : change.before;
    return agentsPart({ ...change, before }, { ...doings, since: turn.startedAt, known, load }) ?? [];
  });
  if (records.calls || !changes.some(({ inDoubt }) => inDoubt)) return changes;
  // With no record of calls, every change is in doubt while another session works, so the first to review it takes it.
  const { reviewed } = await ledgerIn(context.shared).get();
  const taken = new Set(
    reviewed.flatMap(({ session, path, version }) => (session === context.session ? [] : version + path)),
  );
  return changes.filter(({ inDoubt, byTool, path, after }) => !inDoubt || byTool || !taken.has(after.version + path));
}

function inOtherProjects(context: SessionContext, { calls = [], edits }: Records): Omission[] {
  const paths = new Set([...edits.map(({ path }) => path), ...calls.flatMap((call) => call.paths)]);
  return [...paths]
    .filter((path) => !context.contains(path) && findCheckout(dirname(path)))
    .map((path) => ({ path, reason: "outside the project" }));
}
