import type { Files } from "../context.ts";
import type { Engine } from "./engine.ts";

/** Files as a mod reaches them. Each call is a round trip to the host's main thread. */
export function modFiles($: Engine): Files {
  return {
    read: (path) => $.fs.read(path).catch(withCode),
    write: (path, text) => $.fs.write(path, text).catch(withCode),
    rename: (from, to) => $.fs.rename(from, to).catch(withCode),
    remove: (path) => $.fs.remove(path).catch(withCode),
    list: (path) => $.fs.list(path).then((entries) => entries.map(({ name }) => name), withCode),
    stat: (path) =>
      $.fs.stat(path, { resolve: true }).then(
        ({ kind, size, mtimeMs, realPath }) => {
          if (realPath !== undefined) return { kind, size, mtimeMs, realPath };
          // A link that leads nowhere has no real path. What the host may not look at has no time either.
          return mtimeMs === 0 ? withCode(new Error(`Claude Code may not look at ${path}: EACCES`)) : undefined;
        },
        (error) => (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR" ? undefined : withCode(error)),
      ),
  };
}

/** The host names the errno at the end of its message, where Node has it as `code`. */
const codeOf = (error: Error) => /\bE[A-Z]+$/.exec(error.message)?.[0];

function withCode(error: Error): never {
  throw Object.assign(new Error(error.message), { code: codeOf(error) });
}
