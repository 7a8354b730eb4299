import { join } from "node:path";
import { fromText, MAX_FILE_BYTES, readContent, statOf } from "../content/content.ts";
import { walk } from "../content/listing.ts";
import { type Outline, outlineOf } from "../content/outline.ts";
import { Screen } from "../content/screen.ts";
import { glanceAt } from "../content/withheld.ts";
import type { Context } from "../context.ts";
import { filteredFiles, unwatchedFiles } from "../git/disguised.ts";
import { type Checkout, worktreesOf } from "../git/locate.ts";
import { reflogLength, stashesOf } from "../git/reflog.ts";
import { statusOf } from "../git/status.ts";
import type { Baseline } from "../state.ts";

// The user waits for this before every turn, so all of it is bounded.
const MAX_COPIED = { files: 200, bytes: MAX_FILE_BYTES };
const MAX_OUTLINED = { files: 1000, bytes: 4 * MAX_FILE_BYTES };
export const MAX_LISTED_FILES = 12_000;
export const MAX_WALKED_AT_START = 1000;

/** Notes where HEAD is and what the uncommitted files hold. Git has all the others. */
export async function takeBaseline(context: Context, checkout: Checkout): Promise<Baseline> {
  const { root } = checkout;
  // File times have fractions of a millisecond, and a file saved just before must not count as after.
  const at = Date.now() + 1;
  const [status, marked, screen] = await Promise.all([statusOf(root), unwatchedFiles(checkout), Screen.open(context)]);
  const unwatched = marked.slice(0, MAX_COPIED.files);
  // What Git LFS keeps is large, and seldom text.
  const filtered = await filteredFiles(
    root,
    status.filters.filter((name) => name !== "lfs"),
  );
  const names = [...new Set([...status.dirty, ...unwatched, ...filtered])].slice(0, MAX_LISTED_FILES);
  const pathsOf = (some: string[]) => some.map((name) => join(root, name));
  await glanceAt(screen, [
    ...pathsOf([...names.slice(0, MAX_COPIED.files), ...status.ignored]),
    ...walk(pathsOf(status.ignoredFolders), MAX_WALKED_AT_START),
    ...pathsOf(names.slice(MAX_COPIED.files)),
  ]);

  const [toCopy, toOutline] = [allowance(MAX_COPIED), allowance(MAX_OUTLINED)];
  const dirty = new Map(names.map((name) => [name, ""]));
  const outlines: [string, Outline][] = [];
  for (const name of names.slice(0, MAX_COPIED.files + MAX_OUTLINED.files)) {
    const path = join(root, name);
    const size = statOf(path)?.size ?? 0;
    if (toCopy(size)) {
      const content = readContent(path);
      dirty.set(name, content.version);
      if (!(await screen.withholds(path))) context.snapshots.save(content, screen.clean);
    } else if (size <= MAX_FILE_BYTES && toOutline(size)) {
      const content = readContent(path);
      if (content.text) outlines.push([name, outlineOf(content)]);
    }
  }
  const outlined = outlines.length > 0 ? fromText(JSON.stringify(outlines)) : undefined;
  if (outlined) context.snapshots.save(outlined);

  const [reflog, stashes, worktrees] = [reflogLength(checkout), stashesOf(checkout), worktreesOf(checkout)];
  return {
    root,
    at,
    head: status.head,
    reflog,
    stashes,
    worktrees,
    dirty: [...dirty],
    unwatched,
    outlines: outlined?.version,
  };
}

export const outlinesOf = ({ snapshots }: Context, { outlines }: Baseline): Map<string, Outline> =>
  new Map(JSON.parse(snapshots.load(outlines)?.text || "[]"));

/** Tells whether there is room for a file of this size, and takes that room. */
function allowance({ files, bytes }: typeof MAX_COPIED): (size: number) => boolean {
  return (size) => {
    if (files === 0 || size > bytes) return false;
    files -= 1;
    bytes -= size;
    return true;
  };
}
