import { basename, join } from "node:path";
import { ABSENT, type Content, fingerprint, opaque, readContent } from "../content/content.ts";
import { historyBetween } from "../git/history.ts";
import { movesAfter, movesAfterTime, stashesOf } from "../git/reflog.ts";
import { namesBetween, readTree } from "../git/tree.ts";
import { statOf, within } from "../paths.ts";
import type { Change, ChangeOptions } from "./change.ts";
import { withoutConversions } from "./conversions.ts";
import { withoutIncoming } from "./incoming.ts";
import { fewestFirst, unreadChange, withinLimits } from "./limits.ts";
import type { Listing } from "./listing.ts";
import type { TreeSnapshot } from "./snapshot.ts";
import { isTouched, timesOf } from "./times.ts";

type Records = Map<string, Partial<Omit<Content, "text">>>;

/** What differs from the snapshot in one checkout, or in a folder outside git. */
export async function changesInTree(
  tree: TreeSnapshot,
  at: number,
  { checkout, head, names: uncommitted }: Pick<Listing, "checkout" | "head" | "names">,
  { incoming, recall, written = [] }: ChangeOptions,
): Promise<Change[]> {
  const { root, git } = tree;
  const records: Records = new Map(tree.files.map(([name, version, format]) => [name, { version, format }]));
  const versionsWritten = new Map(written.map(({ path, version }) => [within(root, path) ?? path, version]));
  const [past, stashes] = checkout
    ? await Promise.all([git ? movesAfter(root, git.head, git.reflog) : movesAfterTime(root, at), stashesOf(root)])
    : [{ head: undefined, moves: [] }, []];

  // A file that git has stashed or restored is neither uncommitted nor gone, and so counts only as incoming.
  const wasStashed = git && stashes.some((stash) => !git.stashes.includes(stash));
  const isGone = (name: string) => !wasStashed && !statOf(join(root, name));
  const earlier = [...records.keys()].filter((name) => incoming || isGone(name));
  const listed = [...uncommitted, ...(git?.unwatched ?? []), ...earlier];
  const suspects = mayHaveChanged(tree, records, at, listed);
  // Most of the time nothing has changed, and git need not be asked for more.
  if (suspects.length + written.length + past.moves.length === 0 && past.head === head) return [];

  const history =
    checkout && !incoming
      ? await historyBetween(
          checkout,
          { ...past, at, stashes: git?.stashes ?? stashes },
          { head, stashes, uncommitted },
        )
      : undefined;
  const moved = history?.committed ?? (head ? await namesBetween(root, past.head, head) : []);
  const candidates = [
    ...versionsWritten.keys(),
    ...fewestFirst([...suspects, ...mayHaveChanged(tree, records, at, moved)]),
  ];
  const { names, unread } = withinLimits(root, new Set(candidates));

  const isUncommitted = new Set(uncommitted);
  const tipOf = (name: string) => (isUncommitted.has(name) ? undefined : history?.elsewhere.get(name));
  const commits = [...new Set([past.head, ...names.map(tipOf)])];
  const wanted = (commit?: string) => names.filter((name) => commit === past.head || tipOf(name) === commit);
  const trees = await Promise.all(commits.map((commit) => readTree(root, commit, wanted(commit))));
  const inCommit = (commit: string | undefined, name: string) => trees[commits.indexOf(commit)]?.(name) ?? ABSENT;

  let changes = names.flatMap((name): Change[] => {
    const path = join(root, name);
    const [record, tip, committed] = [records.get(name), tipOf(name), inCommit(past.head, name)];
    const after = tip ? inCommit(tip, name) : readContent(path);
    const isKnownClean = !record && tree.complete;
    const wasOverwritten = (versionsWritten.get(name) ?? after.version) !== after.version;
    const isRestored = record && !incoming && wasOverwritten && after.version === committed.version;
    if (isRestored || isSame(record, after)) return [];
    const recalled = isKnownClean ? undefined : recall?.(path, record?.version, [after, committed]);
    const known = [ABSENT, after, committed].find(({ version }) => version === record?.version);
    const { format = (recalled ?? committed).format } = record ?? {};
    return [
      {
        path,
        root,
        before: { ...(known ?? recalled ?? unknownText(record, committed, incoming)), format },
        after,
        committed: committed === ABSENT ? undefined : committed.version,
        onOtherBranch: tip !== undefined || undefined,
        times: tip ? [[at, Date.now()]] : timesOf(path, at),
      },
    ];
  });
  if (history) changes = await withoutIncoming(root, history, changes, new Set(versionsWritten.values()));
  if (checkout) changes = await withoutConversions(root, changes);
  return [
    ...changes.filter(({ before, after }) => fingerprint(before) !== fingerprint(after)),
    ...unread.map((path) => unreadChange(root, path, at)),
  ];
}

const isSame = (record: Partial<Content> | undefined, content: Content): boolean =>
  record?.version !== undefined &&
  fingerprint({ version: record.version, format: record.format ?? content.format }) === fingerprint(content);

/** The committed file stands in for a text that was not kept, unless that would hide that the file was restored. */
const unknownText = (record: object | undefined, committed: Content, incoming = false): Content =>
  record && incoming ? opaque("unread", "") : committed;

/** Git knows which committed files differ, and a record which others do. For the rest, their times tell. */
function mayHaveChanged({ root, complete }: TreeSnapshot, records: Records, at: number, all: string[]): string[] {
  const names = [...new Set(all)];
  // A file that is no longer ignored looks new to git.
  const wasListed = complete && !names.some((name) => basename(name) === ".gitignore");
  const isMissing = (name: string) => !statOf(join(root, name));
  // Moving a folder leaves the times of its files alone.
  const missing = new Set(wasListed ? [] : names.filter(isMissing).map((name) => basename(name)));
  return names.filter((name) => {
    const [path, record] = [join(root, name), records.get(name)];
    if (record?.version !== undefined) return !isSame(record, readContent(path));
    return (!record && wasListed) || isTouched(path, at) || (record ? isMissing(name) : missing.has(basename(name)));
  });
}
