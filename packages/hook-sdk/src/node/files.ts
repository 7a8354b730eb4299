import { fs } from "../builtin.ts";
import type { Files } from "../context.ts";

/** The most that Claude Code reads for a mod. The same limit here keeps both alike. */
const MAX_BYTES = 4 * 1024 * 1024;

/** Synchronous inside, since starting Node's thread pool costs a hook more than all its file calls. */
export const nodeFiles: Files = {
  async read(path) {
    const stats = fs.statSync(path);
    // A named pipe would never finish.
    if (!stats.isFile()) throw refusal(stats.isDirectory() ? "EISDIR" : "EFTYPE", path);
    if (stats.size > MAX_BYTES) throw refusal("EFBIG", path);
    return fs.readFileSync(path, "utf8");
  },
  async write(path, text) {
    makeParent(path);
    fs.writeFileSync(path, text, { mode: 0o600 });
  },
  rename: async (from, to) => fs.renameSync(from, to),
  remove: async (path) => (fs.lstatSync(path).isDirectory() ? fs.rmdirSync(path) : fs.unlinkSync(path)),
  list: async (folder) => fs.readdirSync(folder),
  async stat(path) {
    try {
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const kind = stats.isFile() ? "file" : stats.isDirectory() ? "dir" : "other";
      return { kind, size: stats.size, mtimeMs: stats.mtimeMs, realPath: fs.realpathSync.native(path) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
      throw error;
    }
  },
};

/** Node's recursive mkdir reports a read-only or full disk as ENOENT. */
function makeParent(path: string): void {
  const parent = path.replace(/[\\/]*[^\\/]*$/, "");
  if (!parent || fs.existsSync(parent)) return;
  makeParent(parent);
  try {
    fs.mkdirSync(parent, 0o700);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

const refusal = (code: string, path: string) => Object.assign(new Error(`${code}: cannot read ${path}`), { code });
