import { dirname, join } from "node:path";
import { filteredFiles, findCheckout, readContent, statOf } from "@reflexkit/worktree";

/** The filters of git-crypt, transcrypt, git-agecrypt, sops and their like. */
const ENCRYPTS = /crypt|sops|secret|vault|strongbox/i;

/** Gives a test for whether a file's repository keeps it encrypted. The test rejects if git cannot say. */
export function encryptedFiles(): (path: string) => Promise<boolean> {
  const byFolder = new Map<string, Promise<Set<string>>>();

  function around(folder: string): Promise<Set<string>> {
    let found = byFolder.get(folder);
    if (!found) {
      const parent = dirname(folder);
      found = statOf(join(folder, ".git")) || parent === folder ? encryptedIn(folder) : around(parent);
      byFolder.set(folder, found);
    }
    return found;
  }

  return async (path) => (await around(dirname(path))).has(path);
}

async function encryptedIn(root: string): Promise<Set<string>> {
  const checkout = findCheckout(root);
  // These tools write their filter to the repository's own config, so no other repository pays for a process.
  const config = checkout ? readContent(join(checkout.commonDir, "config")).text : "";
  const filters = [...config.matchAll(/^\s*\[filter "(.+)"\]/gim)].map(([, name = ""]) => name);
  const names = await filteredFiles(
    root,
    filters.filter((name) => ENCRYPTS.test(name)),
  );
  return new Set(names.map((name) => join(root, name)));
}
