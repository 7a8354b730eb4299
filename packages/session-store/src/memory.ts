import { type Files, fileError } from "./files.ts";
import { createStore, type Store, type StoreOptions } from "./store.ts";

/** A store for tests: the same code and format as on disk, on files in memory. */
export const createMemoryStore = (options: Omit<StoreOptions, "files" | "root"> = {}): Store =>
  createStore({ ...options, files: memoryFiles(options.now), root: "/state" });

interface Entry {
  modified: number;
  /** A file's text or a folder's names. */
  content: string | Set<string>;
}

/** Files in memory. Several stores on one of these behave like several processes. */
export function memoryFiles(now: () => number = () => Date.now()): Files {
  const entries = new Map<string, Entry>();

  const find = (path: string) => entries.get(path) ?? fail("ENOENT", path);
  function readFile(path: string): string {
    const { content } = find(path);
    return typeof content === "string" ? content : fail("EISDIR", path);
  }
  function readFolder(path: string): Set<string> {
    const { content } = find(path);
    return typeof content === "string" ? fail("ENOTDIR", path) : content;
  }
  function put(path: string, content: Entry["content"] | undefined): void {
    const cut = path.lastIndexOf("/");
    if (cut >= 0) {
      const parent = path.slice(0, cut);
      if (!entries.has(parent)) put(parent, new Set());
      readFolder(parent)[content === undefined ? "delete" : "add"](path.slice(cut + 1));
      find(parent).modified = now();
    }
    if (content === undefined) entries.delete(path);
    else entries.set(path, { content, modified: now() });
  }

  return {
    read: async (path) => readFile(path),
    write: async (path, text) => put(path, text),
    async rename(from, to) {
      put(to, readFile(from));
      put(from, undefined);
    },
    async remove(path) {
      const { content } = find(path);
      if (typeof content !== "string" && content.size > 0) fail("ENOTEMPTY", path);
      put(path, undefined);
    },
    list: async (folder) => [...readFolder(folder)],
    modified: async (path) => find(path).modified,
  };
}

function fail(code: string, path: string): never {
  throw fileError(code, path);
}
