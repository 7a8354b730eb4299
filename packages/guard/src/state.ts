import type { Host } from "@reflexkit/hook-sdk";
import type { Policy } from "@reflexkit/rule-engine";
import { createStore, type Scope, type Store, stateFolder } from "@reflexkit/session-store";
import { memoize } from "./memoize.ts";

export type Surroundings = Pick<Host, "env" | "files">;

/** The state files that this process has found damaged. */
export const damagedFiles = new Set<string>();

// Calls that run at once in one process must share a store. Its writes take turns, where several stores' would collide.
const stores = memoize<Store>();

export function openState({ env, files }: Surroundings): Store {
  const root = stateFolder(env);
  const modified = async (path: string) => {
    const found = await files.stat(path);
    if (!found) throw new Error(`ENOENT: ${path}`);
    return found.mtimeMs;
  };
  const onDamage = (path: string) => damagedFiles.add(path);
  return stores(files, root, () => createStore({ root, files: { ...files, modified }, onDamage }));
}

/** The part of the store that all worktrees of the project share. */
export const projectScope = ({ store, policy }: { store: Store; policy: Pick<Policy, "workspace"> }): Scope =>
  store.project(policy.workspace.repository);
