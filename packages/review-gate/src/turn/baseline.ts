import { join } from "node:path";
import { ABSENT, MAX_FILE_BYTES, readContent, statOf } from "../content/content.ts";
import { Screen } from "../content/screen.ts";
import type { Context } from "../context.ts";
import { type Checkout, worktreesOf } from "../git/locate.ts";
import { reflogLength, stashesOf } from "../git/reflog.ts";
import { statusOf } from "../git/status.ts";
import { isSecretsFile } from "../privacy/secrets-file.ts";
import type { Baseline, Print } from "../state.ts";

// The user waits for this before every turn, so what is copied is bounded.
const MAX_COPIED_FILES = 200;
const MAX_COPIED_BYTES = MAX_FILE_BYTES;
export const MAX_LISTED_FILES = 12_000;

/** Notes where HEAD is and copies the uncommitted files. Git has all the others. */
export async function takeBaseline(context: Context, checkout: Checkout): Promise<Baseline> {
  const { root } = checkout;
  const at = Date.now();
  const [status, screen] = await Promise.all([statusOf(root), Screen.open(context)]);
  const copied = status.dirty.slice(0, MAX_COPIED_FILES);

  const prints: Print[] = [];
  const withheld = new Set<string>();
  const others = [...status.ignored, ...status.dirty.slice(MAX_COPIED_FILES, MAX_LISTED_FILES)];
  for (const name of new Set([...copied, ...others.slice(0, MAX_COPIED_FILES), ...others.filter(isSecretsFile)])) {
    const path = join(root, name);
    if (!(await screen.withholds(path))) continue;
    withheld.add(name);
    if (prints.length < MAX_COPIED_FILES && (statOf(path)?.size ?? 0) < 256 * 1024) prints.push(...screen.learn(path));
  }
  await screen.remember(prints);

  let room = MAX_COPIED_BYTES;
  const dirty = status.dirty.slice(0, MAX_LISTED_FILES).map((name, index): [string, string] => {
    if (index >= MAX_COPIED_FILES) return [name, ""];
    const path = join(root, name);
    const size = statOf(path)?.size;
    if (size === undefined) return [name, ABSENT.version];
    if (size > room) return [name, ""];
    const content = readContent(path);
    room -= content.text.length;
    if (!withheld.has(name)) context.snapshots.save(content, screen.clean);
    return [name, content.version];
  });

  const [reflog, stashes, worktrees] = [reflogLength(checkout), stashesOf(checkout), worktreesOf(checkout)];
  return { root, at, head: status.head, reflog, stashes, worktrees, dirty };
}
