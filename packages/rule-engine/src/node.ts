import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import type { Files } from "./files.ts";
import { normalize } from "./paths/path.ts";
import type { SettingsCache } from "./policy/watch.ts";

/** The real file system. The calls are synchronous, since each takes less time than a turn of the thread pool. */
export const nodeFiles: Files = {
  stat: (path) =>
    unlessAbsent(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const kind = stats.isFile() ? "file" : stats.isDirectory() ? "dir" : "other";
      return { kind, size: stats.size, mtimeMs: stats.mtimeMs, realPath: normalize(realpathSync.native(path)) };
    }),
  list: (path) => unlessAbsent(() => readdirSync(path)),
  read: (path) => unlessAbsent(() => readFileSync(path, "utf8")),
};

/** A cache in at most 256 private files. Pass a `version` that changes with this library and with your sections. */
export function fileCache(folder: string, version: string): SettingsCache {
  const pathOf = (key: string) => `${folder}/${key.slice(-2)}.cache`;
  const heading = `${version}\n`;
  return {
    async get(key) {
      const entry = await nodeFiles.read(pathOf(key));
      return entry?.startsWith(heading) ? entry.slice(heading.length) : undefined;
    },
    async set(key, value) {
      const draft = `${pathOf(key)}.${process.pid}`;
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      try {
        writeFileSync(draft, heading + value, { mode: 0o600 });
        renameSync(draft, pathOf(key));
      } finally {
        rmSync(draft, { force: true });
      }
    },
  };
}

const ABSENT = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP", "ERR_INVALID_ARG_VALUE"]);

async function unlessAbsent<Value>(read: () => Value): Promise<Value | undefined> {
  try {
    return read();
  } catch (error) {
    if (ABSENT.has((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
