import type { Host } from "@reflexkit/hook-sdk";
import { createLoader, type Policy } from "@reflexkit/rule-engine";
import { createStore, type Scope, type Store, stateFolder } from "@reflexkit/session-store";
import { mergeSettings, type Sections, type Settings } from "./settings.ts";
import { settingsCache } from "./settings-cache.ts";

/** The part of a hook's context that the CLI has too. */
export type Surroundings = Pick<Host, "env" | "files">;

/** What every feature starts from: the rules and settings in force now, and the place for state. */
export interface Project extends Surroundings {
  policy: Policy<Sections>;
  settings: Settings;
  store: Store;
}

export type OpenProject = typeof openProject;

// Inside Claude Code this module outlives a call, and so do the rules that its loader has compiled.
const loaders = new WeakMap<Host["files"], Map<string, () => Promise<Policy<Sections>>>>();

export async function openProject(host: Surroundings & { projectDir: string; inProcess?: boolean }): Promise<Project> {
  const { env, files, projectDir } = host;
  const cache = host.inProcess === false ? settingsCache(host) : undefined;
  const load = kept(loaders, files, projectDir, () =>
    createLoader({ files, folder: projectDir, env, sections: loadSections, cache }),
  );
  const policy = await load();
  return { env, files, policy, settings: mergeSettings(policy, env), store: openState({ env, files }) };
}

/** The part of the store that all worktrees of the project share. */
export const projectScope = ({ store, policy }: Pick<Project, "store" | "policy">): Scope =>
  store.project(policy.workspace.repository);

/** The state files that this process has found damaged. */
export const damagedFiles = new Set<string>();

// Calls that run at once inside Claude Code must share a store. Its writes take turns, where several would collide.
const stores = new WeakMap<Host["files"], Map<string, Store>>();

export function openState({ env, files }: Surroundings): Store {
  const root = stateFolder(env);
  const modified = async (path: string) => {
    const found = await files.stat(path);
    if (!found) throw new Error(`ENOENT: ${path}`);
    return found.mtimeMs;
  };
  const onDamage = (path: string) => damagedFiles.add(path);
  return kept(stores, files, root, () => createStore({ root, files: { ...files, modified }, onDamage }));
}

function kept<T>(shelf: WeakMap<object, Map<string, T>>, owner: object, key: string, make: () => T): T {
  const known = shelf.get(owner) ?? new Map<string, T>();
  const value = known.get(key) ?? make();
  shelf.set(owner, known.set(key, value));
  return value;
}

const loadSections = async () => (await import("./settings-schema.ts")).sections;
