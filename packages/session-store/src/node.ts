import { createRequire } from "node:module";
import { type Files, fileError, MAX_FILE_BYTES } from "./files.ts";
import { stateFolder } from "./state-folder.ts";
import { createStore, type Store, type StoreOptions } from "./store.ts";

// `import` of node:fs loads its streams and promises too, which costs milliseconds at each start.
const require = createRequire(process.execPath);
const fs: typeof import("node:fs") = require("node:fs");
const paths: typeof import("node:path") = require("node:path");

export interface OpenOptions extends Partial<Omit<StoreOptions, "files">> {
  /** Your folder in the user's state folder, used when there is neither `root` nor `CLAUDE_PLUGIN_DATA`. */
  name?: string;
}

/** A store on disk, by default under `$CLAUDE_PLUGIN_DATA` or else in the user's own state folder. */
export function openStore({ name, root = defaultRoot(name), ...options }: OpenOptions = {}): Store {
  return createStore({ ...options, files: nodeFiles, root: root && paths.resolve(root) });
}

/** Node's files. The calls are synchronous inside: starting the thread pool costs more than all of them. */
export const nodeFiles: Files = {
  async read(path) {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const stats = fs.fstatSync(descriptor);
      if (!stats.isFile()) throw fileError(stats.isDirectory() ? "EISDIR" : "EFTYPE", path);
      if (stats.size > MAX_FILE_BYTES) throw fileError("EFBIG", path);
      return fs.readFileSync(descriptor, "utf8");
    } finally {
      fs.closeSync(descriptor);
    }
  },
  async write(path, text) {
    for (let retries = 3; ; retries--) {
      try {
        return fs.writeFileSync(path, text, { mode: 0o600 });
      } catch (error) {
        // A sweep may take the new, empty folder away again.
        if (codeOf(error) !== "ENOENT" || retries === 0) throw error;
        makeFolder(paths.dirname(path));
      }
    }
  },
  async rename(from, to) {
    try {
      fs.renameSync(from, to);
    } catch (error) {
      // Windows refuses to replace a file while another process reads it.
      throw process.platform === "win32" && codeOf(error) === "EPERM" ? fileError("EBUSY", to) : error;
    }
  },
  remove: async (path) => (fs.lstatSync(path).isDirectory() ? fs.rmdirSync(path) : fs.unlinkSync(path)),
  list: async (folder) => fs.readdirSync(folder),
  modified: async (path) => fs.statSync(path).mtimeMs,
};

// Node's recursive mkdir never returns where a folder exists yet answers ENOENT, as /proc does.
function makeFolder(path: string): void {
  const parent = paths.dirname(path);
  if (parent !== path && !fs.existsSync(parent)) makeFolder(parent);
  try {
    fs.mkdirSync(path, 0o700);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

function defaultRoot(name?: string): string {
  const { CLAUDE_PLUGIN_DATA, XDG_STATE_HOME, LOCALAPPDATA, HOME } = process.env;
  const home = HOME || (CLAUDE_PLUGIN_DATA ? undefined : require("node:os").homedir());
  return stateFolder({ CLAUDE_PLUGIN_DATA, XDG_STATE_HOME, LOCALAPPDATA, HOME: home }, name);
}

const codeOf = (error: unknown): unknown => Object(error).code;
