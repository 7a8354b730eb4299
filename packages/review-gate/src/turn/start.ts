import { resolve } from "node:path";
import { topmostFiles } from "../content/listing.ts";
import { Screen } from "../content/screen.ts";
import { glanceAt } from "../content/withheld.ts";
import type { SessionContext } from "../context.ts";
import { GateError } from "../errors.ts";
import { type Checkout, locate } from "../git/locate.ts";
import { realPath, within } from "../paths.ts";
import { maskSecrets } from "../privacy/mask.ts";
import { type Baseline, mutate, type Turn } from "../state.ts";
import { shorten } from "../text.ts";
import { MAX_WALKED_AT_START, takeBaseline } from "./baseline.ts";

/** A turn that has been silent this long died with its host, and the user has had the files since. */
const ABANDONED_AFTER_MS = 6 * 3_600_000;
const MAX_REQUEST_CHARS = 4000;
const MAX_EARLIER_REQUEST_CHARS = 600;

export interface TurnStart {
  prompt?: string;
  /** Only a person's prompt is the user's request, and only it resets the count of rounds. */
  byPerson: boolean;
  /** Where the agent works now, if that may be another worktree. */
  cwd?: string;
}

/** Begins a turn, or joins the one that has not ended, so that a queued prompt loses nothing. */
export async function startTurn(context: SessionContext, start: TurnStart): Promise<void> {
  const { prompt, byPerson, cwd } = start;
  const isPrompt = byPerson || prompt !== undefined;
  const now = context.clock.now();
  const isOver = (turn: Turn) => turn.ended || now - turn.activeAt > ABANDONED_AFTER_MS;
  const previous = await context.turn.get();
  const known = isOver(previous) ? [] : previous.baselines.map(({ root }) => root);

  const noting = baselinesOf(
    context,
    checkoutsAt(context, cwd).filter(({ root }) => !known.includes(root)),
  );
  // Masking warms up while git runs.
  const request = byPerson && prompt ? shorten(maskSecrets(prompt), MAX_REQUEST_CHARS) : undefined;
  const { baselines, gitFailure } = await noting;
  if (!locate(context.root))
    await glanceAt(await Screen.open(context), topmostFiles(context.root, MAX_WALKED_AT_START));

  const roots = await mutate(context.turn, (turn) => {
    // It has ended since it was read, so the baselines that were left out are needed after all.
    if (isOver(turn) && !isOver(previous)) return undefined;
    turn.queued = !isOver(turn) && (turn.queued || isPrompt);
    if (isPrompt) turn.promptedAt = context.clock.now();
    if (isOver(turn)) {
      const carried = turn.ended ? turn.leftover : turn.edits;
      Object.assign(turn, { startedAt: now, ended: false, baselines: [], edits: [], carried, leftover: [] });
    }
    turn.baselines.push(...baselines.filter(({ root }) => turn.baselines.every((other) => other.root !== root)));
    Object.assign(turn, { activeAt: now, gitFailure }, byPerson && { rounds: 0, diagnoses: 0, told: undefined });
    // "Yes, do that" means little without what came before.
    const earlier = turn.requests.slice(-2).map((text) => shorten(text, MAX_EARLIER_REQUEST_CHARS));
    if (request) turn.requests = [...earlier, request];
    return turn.baselines.map(({ root }) => root);
  });
  await (roots ? context.sessions.set(context.session, { roots }) : startTurn(context, start));
}

async function baselinesOf(
  context: SessionContext,
  checkouts: Checkout[],
): Promise<Pick<Turn, "baselines" | "gitFailure">> {
  const baselines: Baseline[] = [];
  let gitFailure: string | undefined;
  for (const checkout of checkouts) {
    try {
      baselines.push(await takeBaseline(context, checkout));
    } catch (error) {
      if (!(error instanceof GateError)) throw error;
      gitFailure = error.message;
    }
  }
  return { baselines, gitFailure };
}

/** The project's checkout, and the one at `cwd` if it is a worktree of the same repository or lies inside. */
function checkoutsAt({ root }: SessionContext, cwd: string | undefined): Checkout[] {
  const home = locate(root);
  const here = cwd === undefined ? undefined : locate(realPath(resolve(cwd)));
  const related = here && here.root !== home?.root && (here.main === home?.main || within(root, here.root));
  return [...(home ? [home] : []), ...(related ? [here] : [])];
}
