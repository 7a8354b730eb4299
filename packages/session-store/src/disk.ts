import { messageOf, StoreError, type StoreErrorCode } from "./errors.ts";
import type { Files } from "./files.ts";

export type Disk = ReturnType<typeof openDisk>;

/** The host's files, with "missing" as a value and every other failure as a `StoreError`. */
export function openDisk(files: Files) {
  return {
    read: (path: string) => unlessMissing("read", path, () => files.read(path)),
    list: async (folder: string) => (await unlessMissing("list", folder, () => files.list(folder))) ?? [],
    modified: (path: string) => unlessMissing("inspect", path, () => files.modified(path)),
    remove: (path: string) => unlessMissing("remove", path, () => files.remove(path)),
    /** Resolves to false when `from` is gone. */
    rename: async (from: string, to: string) =>
      (await unlessMissing("replace", to, () => files.rename(from, to).then(() => true))) ?? false,
    write: (path: string, text: string) =>
      files.write(path, text).catch((error) => {
        // The folder is what needs repair, and naming it keeps the message the same from one failure to the next.
        throw explain("write in", path.slice(0, path.lastIndexOf("/")), error);
      }),
  };
}

async function unlessMissing<T>(verb: string, path: string, call: () => Promise<T>): Promise<T | undefined> {
  try {
    return await call();
  } catch (error) {
    if (errnoOf(error, path) === "ENOENT") return undefined;
    throw explain(verb, path, error);
  }
}

const causes: Record<string, [StoreErrorCode, string]> = {
  EACCES: ["not-permitted", "permission is denied"],
  EPERM: ["not-permitted", "permission is denied"],
  EROFS: ["not-permitted", "the disk is read-only"],
  ENOSPC: ["full", "the disk is full"],
  EDQUOT: ["full", "the disk quota is used up"],
  ENOENT: ["obstructed", "its folder cannot be made"],
  ENOTDIR: ["obstructed", "a file stands where a folder belongs"],
  EEXIST: ["obstructed", "a file stands where a folder belongs"],
  EISDIR: ["obstructed", "it is a folder"],
  EFTYPE: ["obstructed", "it is not a regular file"],
  ELOOP: ["obstructed", "its links form a loop"],
  EFBIG: ["obstructed", "it is too large"],
  EBUSY: ["busy", "it is in use"],
};

function explain(verb: string, path: string, cause: unknown): StoreError {
  const errno = errnoOf(cause, path);
  const [code, reason] = causes[errno] ?? ["io"];
  const detail = reason ? `${reason} (${errno})` : messageOf(cause);
  return new StoreError(code, `Cannot ${verb} ${path}: ${detail}`, { cause });
}

/** Claude Code gives the errno only in the message, after the path, which may hold such a word too. */
function errnoOf(error: unknown, path: string): string {
  const { code } = Object(error);
  if (typeof code === "string" && /^E[A-Z]+$/.test(code)) return code;
  const words = messageOf(error)
    .replaceAll(path, "")
    .match(/\bE[A-Z]{2,}\b/g);
  return words?.at(-1) ?? "";
}
