// Files whose content on disk may differ from their commit though `git status` calls them clean.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../content/content.ts";
import { gitBytes, gitFields } from "./git.ts";
import { type Checkout, locate, readBytewise, worktreesOf } from "./locate.ts";

/** The filters of git-crypt, transcrypt, git-agecrypt, sops and their like. */
const ENCRYPTS = /crypt|sops|secret|vault|strongbox/i;

/** An index entry before its name, and the bits of the flags with which that part ends. */
const ENTRY_BYTES = 62;
const ASSUME_UNCHANGED = 0x8000;
const NAME_LENGTH = 0xfff;

/** The files that the repository keeps encrypted, in all its checkouts. */
export async function encryptedFiles(folder: string): Promise<Set<string>> {
  const checkout = locate(folder);
  if (!checkout) return new Set();
  // These tools write their filter to the repository's own config, so no other repository pays for a process.
  const sections = readBytewise(join(checkout.commonDir, "config")).matchAll(/^\s*\[filter "(.+)"\]/gim);
  const filters = [...sections].map(([, name = ""]) => name).filter((name) => ENCRYPTS.test(name));
  if (filters.length === 0) return new Set();
  const roots = [...new Set([checkout.root, checkout.main, ...worktreesOf(checkout)])];
  const lists = roots
    .filter((root) => statOf(join(root, ".git")))
    .map(async (root) => (await filteredFiles(root, filters)).map((name) => join(root, name)));
  return new Set((await Promise.all(lists)).flat());
}

/** The files that pass through one of these filters on their way into a commit. */
export async function filteredFiles(root: string, filters: string[]): Promise<string[]> {
  const pathspecs = filters.filter((name) => /^[\w-]+$/.test(name)).map((name) => `:(attr:filter=${name})`);
  if (pathspecs.length === 0) return [];
  return gitFields(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...pathspecs]);
}

/** The files marked `assume-unchanged` or `skip-worktree`, as is done to keep local settings out of commits. */
export async function unwatchedFiles({ root, gitDir }: Checkout): Promise<string[]> {
  if (!mayHoldMarks(join(gitDir, "index"))) return [];
  // A sparse checkout marks all the files that it leaves out.
  const marked = statOf(join(gitDir, "info", "sparse-checkout")) ? /\0h ([^\0]+)/g : /\0[hsS] ([^\0]+)/g;
  const listing = await gitBytes(root, ["ls-files", "-z", "-v", "--sparse"]).catch(() => "");
  return [...`\0${listing}`.matchAll(marked)].map(([, name = ""]) => name);
}

/** Spares the start of a turn a process. The usual index, version 2 with SHA-1, has room for one mark only. */
function mayHoldMarks(path: string): boolean {
  try {
    const index = readFileSync(path);
    if (index.readUInt32BE(4) !== 2) return true;
    for (let left = index.readUInt32BE(8), entry = 12; left > 0; left--) {
      const flags = index.readUInt16BE(entry + ENTRY_BYTES - 2);
      const length = ENTRY_BYTES + (flags & NAME_LENGTH);
      // A name that does not end where it should means another layout.
      if (flags & ASSUME_UNCHANGED || index[entry + length] !== 0 || index[entry + length - 1] === 0) return true;
      entry += (length + 8) & ~7;
    }
    return false;
  } catch {
    return statOf(path) !== undefined;
  }
}
