import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Scope } from "@reflexkit/session-store";
import { findCheckout, realPath, within } from "@reflexkit/worktree";
import type { Clock, GateOptions } from "./options.ts";
import { type GateSettings, resolveSettings } from "./settings.ts";

/** The gate's options, with their defaults filled in. */
export interface Context extends GateOptions {
  settings: GateSettings;
  clock: Clock;
  session?: string;
  /** The checkout that contains the project's folder, or that folder itself outside git. */
  root: string;
  /** The part of the store that all sessions of the repository share. */
  shared: Scope;
  /** A path as people and models are shown it. */
  nameOf(path: string): string;
  /** Whether the path lies in the project or in another worktree of its repository. */
  contains(path: string): boolean;
}

export interface SessionContext extends Context {
  session: string;
  /** This session's part of the store. */
  own: Scope;
}

export function createContext(options: GateOptions): Context {
  const project = realPath(resolve(options.project));
  const checkout = findCheckout(project);
  const root = checkout?.root ?? project;
  return {
    ...options,
    project,
    root,
    shared: options.store.project(options.stateKey ?? checkout?.main ?? project),
    settings: resolveSettings(options.settings),
    clock: options.clock ?? { now: () => Date.now(), sleep: (ms) => sleep(ms) },
    nameOf: (path) => (path === root ? "." : (within(root, path) ?? path)),
    contains: (path) =>
      path === root || within(root, path) !== undefined || (!!checkout && findCheckout(path)?.main === checkout.main),
  };
}

export const withSession = (context: Context, session: string): SessionContext => ({
  ...context,
  session,
  own: context.store.session(session),
});
