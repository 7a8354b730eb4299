import { basename, join } from "node:path";
import { type Change, type Survey, withinLimits } from "../content/change.ts";
import { type Content, readContent, statOf } from "../content/content.ts";
import { reviewable } from "../content/exclusions.ts";
import { fillOutline } from "../content/outline.ts";
import type { Context } from "../context.ts";
import { type History, historySince } from "../git/history.ts";
import type { Checkout } from "../git/locate.ts";
import { reflogLength, stashesOf } from "../git/reflog.ts";
import { statusOf } from "../git/status.ts";
import { readTree } from "../git/tree.ts";
import { within } from "../paths.ts";
import type { Baseline, Edit } from "../state.ts";
import { absorbArrivals } from "./arrivals.ts";
import { MAX_LISTED_FILES, outlinesOf } from "./baseline.ts";
import { unseenRepositories } from "./nested.ts";

/** What may differ from the baseline in one checkout, less what git brought in. The texts are not masked yet. */
export async function changesSince(
  context: Context,
  checkout: Checkout,
  baseline: Baseline,
  edits: Edit[],
): Promise<Survey> {
  const { root } = checkout;
  const status = await statusOf(root);
  const hasMoved = status.head !== baseline.head || reflogLength(checkout) !== baseline.reflog;
  const dirty = new Map(baseline.dirty);
  const isUntouched = (name: string) => readContent(join(root, name)).version === dirty.get(name);
  const uncommitted = [...status.dirty, ...(baseline.unwatched ?? [])];
  const suspects = touchedAmong(uncommitted, checkout, baseline);
  const nested = await unseenRepositories(checkout, status, baseline.at, edits);
  // Most turns change nothing, and then git need not be asked for more.
  if (!hasMoved && edits.length === 0 && suspects.every(isUntouched)) return { changes: [], gaps: nested };

  const history = await historySince(checkout, baseline, status);
  const edited = new Map(edits.map((edit) => [within(root, edit.path) ?? "", edit]));
  const touched = touchedAmong([...uncommitted, ...history.committed], checkout, baseline);
  const all = await reviewable(context, root, [...new Set([...edited.keys(), ...touched])], true);
  const { names, gaps } = withinLimits(root, all);

  const committed = await readTree(root, baseline.head, names);
  const clean = names.filter((name) => history.shelved.has(name) && !status.dirty.includes(name));
  const shelved = await readShelved(root, history, clean);
  const outlines = outlinesOf(context, baseline);
  const changes = names.map((name): Change => {
    const path = join(root, name);
    const [version, edit, current] = [dirty.get(name), edited.get(name), shelved.get(name) ?? readContent(path)];
    const change = {
      path,
      base: committed(name),
      current,
      committed: committed(name).version,
      shelved: shelved.has(name),
    };
    if (version === undefined) return change;
    const restored = current.version === change.committed && edit && edit.after !== current.version;
    if (version === current.version || restored) return { ...change, base: current };
    const [outline, beforeEdit] = [outlines.get(name), context.snapshots.load(edit?.before)];
    const rebuilt = outline && fillOutline(outline, [change.base, current, beforeEdit ?? current]);
    return { ...change, base: context.snapshots.load(version) ?? rebuilt ?? beforeEdit ?? change.base };
  });

  await absorbArrivals(root, history, changes, edits);
  return { changes, gaps: [...nested, ...gaps] };
}

async function readShelved(root: string, history: History, names: string[]): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>();
  for (const tip of new Set(history.shelved.values())) {
    const onTip = names.filter((name) => history.shelved.get(name) === tip);
    const tree = await readTree(root, tip, onTip);
    for (const name of onTip) contents.set(name, tree(name));
  }
  return contents;
}

/** Git knows which committed files have changed. For files that the baseline has no copy of, their times tell. */
function touchedAmong(names: string[], checkout: Checkout, baseline: Baseline): string[] {
  const dirty = new Map(baseline.dirty);
  const stat = (name: string) => statOf(join(checkout.root, name));
  const stashed = stashesOf(checkout).some((stash) => !baseline.stashes.includes(stash));
  const removed = stashed
    ? []
    : baseline.dirty.filter(([name, version]) => version && !stat(name)).map(([name]) => name);
  const candidates = [...new Set([...names, ...removed])];

  const wasUnlisted = dirty.size >= MAX_LISTED_FILES || candidates.some((name) => basename(name) === ".gitignore");
  // Moving a folder leaves the times of its files alone.
  const missing = new Set(wasUnlisted ? candidates.filter((name) => !stat(name)).map((name) => basename(name)) : []);
  return candidates.filter((name) => {
    const version = dirty.get(name);
    if (version === undefined ? !wasUnlisted || missing.has(basename(name)) : version !== "") return true;
    return (stat(name)?.ctimeMs ?? 0) >= baseline.at;
  });
}
