import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import type { Files } from "./files.ts";
import { dirname, normalize } from "./paths/path.ts";
import { folderCache, type SettingsCache } from "./policy/cache.ts";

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

/** A cache in private files. Pass a `version` that changes with this library and with your sections. */
export const fileCache = (folder: string, version: string): SettingsCache =>
  folderCache({ ...nodeFiles, write }, folder, () => version);

/** The cache checks what it reads, so a torn write is only a miss. */
async function write(path: string, text: string): Promise<void> {
  mkdirSync(dirname(normalize(path)), { recursive: true, mode: 0o700 });
  writeFileSync(path, text, { mode: 0o600 });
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
