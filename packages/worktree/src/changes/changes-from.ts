import { join } from "node:path";
import { ABSENT, fingerprint, opaque, readContent } from "../content/content.ts";
import { commitOf, gitLines } from "../git/run.ts";
import { namesBetween, readTree } from "../git/tree.ts";
import { within } from "../paths.ts";
import type { Change } from "./change.ts";
import { withoutConversions } from "./conversions.ts";
import { fewestFirst, unreadChange, withinLimits } from "./limits.ts";
import { listingOf } from "./listing.ts";
import { timesOf } from "./times.ts";

/**
 * The files that differ between two commits or, without `to`, between a commit and the disk. On disk, the local work
 * in submodules counts too. Without `from`, every file is new.
 */
export async function changesFrom(root: string, from: string | undefined, to?: string): Promise<Change[]> {
  const listing = to ? undefined : await listingOf(root);
  const tip = to ?? listing?.head;
  const committed = tip && tip !== from ? await namesBetween(root, from, tip) : [];
  const { names, unread } = withinLimits(root, new Set(fewestFirst([...committed, ...(listing?.names ?? [])])));
  const [before, after] = await Promise.all([readTree(root, from, names), readTree(root, to, names)]);
  const changes = names.map((name): Change => {
    const [path, old] = [join(root, name), before(name)];
    const now = to ? { after: after(name), onOtherBranch: true } : { after: readContent(path) };
    return {
      path,
      root,
      before: old,
      ...now,
      committed: old === ABSENT ? undefined : old.version,
      times: timesOf(path, 0),
    };
  });
  const installed = [...(listing?.installed.keys() ?? [])];
  const inSubmodules = await Promise.all((listing?.repositories ?? []).map((inner) => inSubmodule(root, inner, from)));
  return [
    ...(to ? changes : await withoutConversions(root, changes)).filter(
      (one) => fingerprint(one.before) !== fingerprint(one.after),
    ),
    ...unread.map((path) => unreadChange(root, path, 0)),
    ...installed.map((path) => ({ ...unreadChange(root, path, 0), after: opaque("installed", path) })),
    ...inSubmodules.flat(),
  ];
}

/** A submodule that has only moved to another published commit has no work of its own. */
async function inSubmodule(root: string, inner: string, from: string | undefined): Promise<Change[]> {
  const [recorded] = from
    ? await gitLines(root, ["rev-parse", "--quiet", "--verify", `${from}:${within(root, inner)}`])
    : [];
  const start = recorded && (await commitOf(inner, recorded));
  if (!start) return [];
  const unpublished = await gitLines(inner, ["rev-list", "-1", "HEAD", "--not", "--remotes", start, "--"]);
  return changesFrom(inner, unpublished.length > 0 ? start : await commitOf(inner, "HEAD"));
}
