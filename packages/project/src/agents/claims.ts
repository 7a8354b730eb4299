import { lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { hash } from "@reflexkit/rule-engine";

/** Far longer than an agent takes to run all the hooks of one event. */
const KEPT_MS = 10 * 60_000;

/**
 * Whether this copy of the guard is to handle an event. An agent may run one copy from the user's settings, one from the
 * project's and one from a plugin, and which of them it trusts cannot be known. So the first to arrive takes the event.
 */
export function claim(folder: string, event: unknown, copy: string): boolean {
  const path = join(folder, hash(JSON.stringify(event)));
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A link is made together with its content, in one step. Windows allows a junction without privileges.
    symlinkSync(copy, path, "junction");
    return true;
  } catch {
    return ownerOf(path, copy) === resolve(copy);
  }
}

/** Judging twice is better than not at all, so a claim that cannot be read is one's own. */
function ownerOf(path: string, copy: string): string {
  try {
    return resolve(readlinkSync(path));
  } catch {
    return resolve(copy);
  }
}

export function removeOldClaims(folder: string): void {
  for (const name of readdirSync(folder)) {
    const made = lstatSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (made < Date.now() - KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}
