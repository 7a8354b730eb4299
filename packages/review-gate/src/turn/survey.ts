import { dirname, join } from "node:path";
import { type Change, type Survey, screenChanges } from "../content/change.ts";
import { absorb } from "../content/compare.ts";
import { ABSENT, readContent, statOf } from "../content/content.ts";
import { reviewable } from "../content/exclusions.ts";
import { withheldNamedBy } from "../content/mentions.ts";
import { Screen } from "../content/screen.ts";
import { screenFor } from "../content/withheld.ts";
import type { SessionContext } from "../context.ts";
import { GateError } from "../errors.ts";
import { locate, worktreesOf } from "../git/locate.ts";
import { movesSince } from "../git/reflog.ts";
import { readTree } from "../git/tree.ts";
import { within } from "../paths.ts";
import type { NotCovered } from "../results.ts";
import type { Baseline, Edit, Turn } from "../state.ts";
import { changesSince } from "./checkout-changes.ts";
import { unseenWorktrees } from "./nested.ts";
import { type Peer, peersOf, withoutPeers } from "./peers.ts";

/** What this session's agent has changed in its turn, as it may be sent. */
export async function surveyTurn(context: SessionContext, turn: Turn): Promise<Survey & { screen: Screen }> {
  const { changes, gaps, roots } = await unscreenedChanges(context, turn);
  if (changes.length === 0) return { changes, gaps, screen: await Screen.open(context) };

  const screen = await screenFor(context, [context.root, ...roots]);
  // A command may have copied a secrets file in from anywhere.
  const commands = await context.commandsOf?.(context.session, turn.startedAt).catch(() => undefined);
  for (const command of new Set(commands)) {
    await screen.remember(
      (await withheldNamedBy(screen, context.project, command)).flatMap((path) => screen.learn(path)),
    );
  }
  const survey = await screenChanges(screen, changes);
  return { changes: survey.changes, gaps: [...gaps, ...survey.gaps], screen };
}

/** The agent's changes in every checkout, with the roots of those. Nothing is masked or withheld yet. */
export async function unscreenedChanges(context: SessionContext, turn: Turn): Promise<Survey & { roots: string[] }> {
  const peers = await peersOf(context, turn);
  const baselines = [...turn.baselines, ...newWorktrees(turn.baselines, peers)];
  const edits = turn.edits.filter(({ foreign }) => !foreign).map((edit) => followMerge(edit, context.root));
  const rootOf = (edit: Edit) => edit.root ?? context.root;
  const roots = [...new Set([...baselines.map(({ root }) => root), ...edits.map(rootOf)])];

  const found = new Map<string, Change>();
  const gaps = turn.edits.filter(({ foreign }) => foreign).map(({ path }) => ({ path, reason: "outside the project" }));
  for (const root of roots) {
    const here = edits.filter((edit) => rootOf(edit) === root);
    const survey = await surveyFolder(
      context,
      root,
      here,
      baselines.find((baseline) => baseline.root === root),
    );
    for (const change of survey.changes) found.set(change.path, change);
    gaps.push(...survey.gaps);
  }
  gaps.push(...(await otherWorktrees(context, baselines, peers, edits)));
  for (const change of await carriedChanges(context, turn.carried, found)) found.set(change.path, change);

  const differing = [...found.values()].filter(({ base, current }) => base.version !== current.version);
  return { changes: await withoutPeers(context, turn, peers, differing), gaps, roots };
}

async function surveyFolder(
  context: SessionContext,
  root: string,
  edits: Edit[],
  baseline?: Baseline,
): Promise<Survey> {
  const checkout = locate(root);
  const gaps: NotCovered[] = [];
  try {
    if (baseline && checkout?.root === root) return await changesSince(context, checkout, baseline, edits);
    if (checkout) return { changes: await toolChanges(context, root, edits, true), gaps };
  } catch (error) {
    if (!(error instanceof GateError)) throw error;
    if (baseline) gaps.push({ path: root, reason: `only tool edits were seen, since ${error.message}` });
  }
  return { changes: await toolChanges(context, root, edits, false), gaps };
}

/** Without a baseline, the edits that tools reported are all that is known. */
async function toolChanges(context: SessionContext, root: string, edits: Edit[], inGit: boolean): Promise<Change[]> {
  const byName = new Map(edits.map((edit) => [within(root, edit.path) ?? edit.path, edit]));
  const names = await reviewable(context, root, [...byName.keys()], inGit);
  const committed = await readTree(root, inGit ? "HEAD" : undefined, names).catch(() => () => ABSENT);
  return names.map((name) => ({
    path: join(root, name),
    base: context.snapshots.load(byName.get(name)?.before) ?? committed(name),
    current: readContent(join(root, name)),
  }));
}

/** Work from before this turn's baseline, less what the user did to those files in between. */
async function carriedChanges(context: SessionContext, carried: Edit[], found: Map<string, Change>): Promise<Change[]> {
  const { reviewed } = await context.ledger.get();
  const changes: Change[] = [];
  for (const edit of carried.filter(({ foreign }) => !foreign)) {
    const { path, root = context.root } = edit;
    if (reviewed.some((entry) => entry.path === path && entry.version === edit.after)) continue;
    const [earlier] = (await surveyFolder(context, root, [edit])).changes;
    if (!earlier) continue;
    const atStart = found.get(path)?.base ?? earlier.current;
    const left = context.snapshots.load(edit.after) ?? atStart;
    changes.push({ ...earlier, base: absorb(earlier.base, { from: left, to: atStart }, earlier.current) });
  }
  return changes;
}

/** A worktree made during the turn is a subagent's, unless another session runs in it. */
function newWorktrees(baselines: Baseline[], peers: Peer[]): Baseline[] {
  const [first] = baselines;
  const home = first && locate(first.root);
  if (!home) return [];
  const taken = [...first.worktrees, ...baselines.map(({ root }) => root), ...peers.flatMap(({ roots }) => roots)];
  return worktreesOf(home).flatMap((root) => {
    const checkout = taken.includes(root) ? undefined : locate(root);
    const head = checkout?.root === root ? movesSince(checkout, 0)[0]?.to : undefined;
    return head ? [{ ...first, root, head, reflog: 0, dirty: [], unwatched: [], outlines: undefined }] : [];
  });
}

/** The repository's checkouts that have no baseline can only be named. */
async function otherWorktrees(
  context: SessionContext,
  baselines: Baseline[],
  peers: Peer[],
  edits: Edit[],
): Promise<NotCovered[]> {
  const [first] = baselines;
  if (!first || first.worktrees.length === 0) return [];
  const taken = [...baselines.map(({ root }) => root), ...peers.flatMap(({ roots }) => roots)];
  const roots = [locate(first.root)?.main ?? first.root, ...first.worktrees].filter((root) => !taken.includes(root));
  const commands = roots.length > 0 && (await context.commandsOf?.(context.session, first.at).catch(() => undefined));
  return commands ? unseenWorktrees(roots, commands, first.at, edits) : [];
}

/** Once a worktree is removed, what was edited in it can only live on in the project's checkout. */
function followMerge(edit: Edit, root: string): Edit {
  const name = edit.root && !statOf(edit.root) && within(edit.root, edit.path);
  return name ? { ...edit, path: join(root, name), root: locate(dirname(join(root, name)))?.root } : edit;
}
