import type { Change } from "../content/change.ts";
import type { Content } from "../content/content.ts";
import type { Context } from "../context.ts";
import type { Standings } from "../ledger/findings.ts";
import { isOn, reviewOf, signatureOf } from "../ledger/ledger.ts";
import type { JudgedFile } from "../ledger/settle.ts";

/** A file to review, and the content from which its diff starts. */
export interface Item {
  change: Change;
  from: Content;
  file: JudgedFile;
}

/** Picks the changes that no reviewer has seen. With `whole`, a review of a part of a change does not count. */
export function planReview(context: Context, changes: Change[], standings: Standings, whole = false): Item[] {
  const { ledger, live, open, versionOf } = standings;
  const unverified = live.filter((entry) => !open.includes(entry));
  const earlier = (change: Change) => reviewOf(ledger, change, context.session);
  const isNew = (change: Change) => {
    if (unverified.some((entry) => isOn(entry, change.path) && entry.checked !== signatureOf(entry, versionOf)))
      return true;
    if (change.base.version === change.current.version) return false;
    const review = earlier(change);
    return !review || (whole && (review.base !== change.base.version || review.outcome === "UNCERTAIN"));
  };
  // Its fix came in a review that failed for another file. It needs a pass, but is not worth a call of its own.
  const awaitsPass = (change: Change) =>
    unverified.some((entry) => isOn(entry, change.path)) && earlier(change)?.outcome === "CLEAR";

  const pending = new Set(changes.filter(isNew));
  if (pending.size === 0) return [];
  const isMove = ({ base, current }: Change) => base.version === current.version;
  return changes
    .filter((change) => pending.has(change) || awaitsPass(change) || (isMove(change) && !earlier(change)))
    .map((change) => itemFor(context, change, standings, whole));
}

function itemFor({ snapshots }: Context, change: Change, { ledger, live }: Standings, whole: boolean): Item {
  const { path, base, current, committed } = change;
  const reviews = ledger.reviewed.filter((review) => review.path === path && review.base === base.version);
  const anchor = live.flatMap(({ anchors }) => anchors).find((other) => other.path === path);
  // Starting from content that failed and was reverted would hide the same fault if it were written again.
  const failed = ledger.findings.flatMap(({ anchors }) => anchors.map(({ version }) => version));
  const sound = reviews.filter(({ version }) => version !== current.version && !failed.includes(version));
  const last = whole || anchor ? undefined : sound.at(-1);
  // A fix is shown together with the change that failed. Otherwise only what is new since the last review is sent.
  const start = snapshots.load(whole ? undefined : (anchor?.from ?? last?.version));
  const from = start && start.version !== current.version ? start : base;

  const doubt =
    from !== base && (last?.outcome === "UNCERTAIN" || last?.outcome === "PARTIAL") ? last.outcome : undefined;
  const passed = reviews.filter(({ outcome }) => outcome === "PASS").map(({ version }) => version);
  const origins = anchor?.origins ?? [
    ...new Set([base.version, committed ?? base.version, from.version, ...passed.slice(-5)]),
  ];
  return {
    change,
    from,
    file: { path, version: current.version, base: base.version, from: from.version, origins, doubt },
  };
}
