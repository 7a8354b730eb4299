import { openDisk } from "./disk.ts";
import type { Host } from "./document.ts";
import { checkLimits } from "./errors.ts";
import { expireScopes } from "./expiry.ts";
import type { Files } from "./files.ts";
import { safeName } from "./names.ts";
import { createScope, type Scope } from "./scope.ts";

export interface StoreOptions {
  files: Files;
  /** The folder that holds the state. It is made by the first write. */
  root: string;
  /** A session is removed once nothing was written to it for this long. 30 days by default. */
  sessionTtlMs?: number;
  /** The same for a project. 180 days by default. */
  projectTtlMs?: number;
  now?: () => number;
  /** For hosts without `setTimeout`. It is called only when writers collide. */
  sleep?: (ms: number) => Promise<void>;
  /** Called whenever a file is read that has lost records. The rest of it is used, and the next write repairs it. */
  onDamage?: (path: string) => void;
}

export interface Store {
  session(id: string): Scope;
  project(path: string): Scope;
  /** State shared by all sessions and projects. It does not expire. */
  user(): Scope;
  /** Removes every expired session and project now, and counts them. Ordinary use does so a few at a time. */
  sweep(): Promise<number>;
}

const DAY_MS = 24 * 60 * 60 * 1000;
/** Each new scope looks at this many others, so expired ones go faster than new ones come. */
const SWEPT_PER_NEW_SCOPE = 8;

/** A store on any host's files. Creating it, a scope, a log or a table touches no file. */
export function createStore(options: StoreOptions): Store {
  const { files, root, sessionTtlMs = 30 * DAY_MS, projectTtlMs = 180 * DAY_MS } = options;
  const { now = () => Date.now(), sleep = timer, onDamage } = options;
  checkLimits({ sessionTtlMs, projectTtlMs });
  if (!root) throw new TypeError("A store's root must be the path of a folder.");
  const host: Host = { disk: openDisk(files), now, sleep, onDamage, queues: new Map() };

  const ttlMs = { sessions: sessionTtlMs, projects: projectTtlMs };
  const expire = (kind: keyof typeof ttlMs, limit = Number.POSITIVE_INFINITY) =>
    expireScopes(host.disk, `${root}/${kind}`, now() - ttlMs[kind], limit);
  // The write that made the scope has landed by then, so it must not be reported as failed.
  const open = (kind: keyof typeof ttlMs, id: string) =>
    createScope(host, `${root}/${kind}/${safeName(id)}`, () => expire(kind, SWEPT_PER_NEW_SCOPE).catch(() => {}));

  return {
    session: (id) => open("sessions", id),
    project: (path) => open("projects", path.replace(/(?<=[^/\\])[/\\]+$/, "")),
    user: () => createScope(host, `${root}/user`, async () => {}),
    sweep: async () => (await expire("sessions")) + (await expire("projects")),
  };
}

// Without timers a writer tries again at once, which is slower under load but as safe.
const timer = (ms: number): Promise<void> =>
  typeof setTimeout === "function" ? new Promise((resolve) => setTimeout(resolve, ms)) : Promise.resolve();
