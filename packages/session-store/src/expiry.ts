import type { Disk } from "./disk.ts";
import { isSafeName } from "./names.ts";

const STATE_FILE = /^(log|table|value|claims)-[a-z0-9.-]+\.(jsonl|segment|draft)$/;

/**
 * Removes the scopes under `parent` that were last written before `cutoff`, and counts them. It looks at `limit` of
 * them from a random start, and touches no file that a store did not name.
 */
export async function expireScopes(disk: Disk, parent: string, cutoff: number, limit: number): Promise<number> {
  const names = (await disk.list(parent)).filter(isSafeName);
  const start = Math.floor(Math.random() * names.length);
  let removed = 0;
  for (const name of [...names.slice(start), ...names.slice(0, start)].slice(0, limit)) {
    // A scope that cannot be removed must not shield the others.
    if (await expireScope(disk, `${parent}/${name}`, cutoff).catch(() => false)) removed++;
  }
  return removed;
}

async function expireScope(disk: Disk, folder: string, cutoff: number): Promise<boolean> {
  const isOld = async (path: string) => ((await disk.modified(path)) ?? cutoff) < cutoff;
  if (!(await isOld(folder))) return false;
  for (const name of await disk.list(folder)) {
    const path = `${folder}/${name}`;
    if (!STATE_FILE.test(name)) continue;
    // The scope may have come back to life since its folder was looked at.
    if (!(await isOld(path))) return false;
    await disk.remove(path);
  }
  await disk.remove(folder);
  return true;
}
