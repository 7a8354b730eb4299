import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readContent } from "./content/content.ts";
import { openSnapshots, type Snapshots } from "./content/snapshots.ts";
import { locate } from "./git/locate.ts";
import type { VersionOf } from "./ledger/ledger.ts";
import type { Clock, GateOptions } from "./options.ts";
import { realPath, within } from "./paths.ts";
import { type GateSettings, resolveSettings } from "./settings.ts";
import { projectState, sessionState } from "./state.ts";

export interface Context extends Omit<GateOptions, "snapshots">, ReturnType<typeof projectState> {
  settings: GateSettings;
  clock: Clock;
  snapshots: Snapshots;
  session?: string;
  /** The checkout that holds the project folder, or that folder itself outside git. */
  root: string;
  /** A path as people and models are shown it. */
  nameOf(path: string): string;
  /** A fresh look at what the files hold. */
  versions(): VersionOf;
}

export interface SessionContext extends Context, ReturnType<typeof sessionState> {
  session: string;
}

export function createContext(options: GateOptions): Context {
  const project = realPath(resolve(options.project));
  const checkout = locate(project);
  const root = checkout?.root ?? project;
  return {
    ...options,
    ...projectState(options.store, options.stateKey ?? checkout?.main ?? project),
    project,
    root,
    settings: resolveSettings(options.settings),
    clock: options.clock ?? { now: () => Date.now(), sleep: (ms) => sleep(ms) },
    snapshots: openSnapshots(options.snapshots, options.store),
    nameOf: (path) => within(root, path) ?? path,
    versions: versionsOnDisk,
  };
}

export const withSession = (context: Context, session: string): SessionContext => ({
  ...context,
  ...sessionState(context.store, session),
  session,
});

/** Reads each file once, when it is first asked for. */
function versionsOnDisk(): VersionOf {
  const versions = new Map<string, string>();
  return (path) => {
    const version = versions.get(path) ?? readContent(path).version;
    versions.set(path, version);
    return version;
  };
}
