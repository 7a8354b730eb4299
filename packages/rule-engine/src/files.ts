import { ancestors, basename, dirname, normalize, resolve } from "./paths/path.ts";

/**
 * The file facts that the engine asks for. Paths are absolute, with forward slashes. Each method follows symbolic
 * links, and gives `undefined` when nothing is there.
 */
export interface Files {
  stat(path: string): Promise<FileStat | undefined>;
  /** The names in a folder. */
  list(path: string): Promise<readonly string[] | undefined>;
  read(path: string): Promise<string | undefined>;
  /** Writes a whole file, and makes its folders. Only `folderCache` needs it. */
  write?(path: string, text: string): Promise<void>;
}

export interface FileStat {
  readonly kind: "file" | "dir" | "other";
  readonly size: number;
  readonly mtimeMs: number;
  /** The path with every symbolic link resolved. */
  readonly realPath: string;
}

/** Files kept in memory, for tests and examples. Each path maps to its text or a link; one ending in `/` is a folder. */
export function memoryFiles(tree: Readonly<Record<string, string | { readonly link: string }>> = {}): Files {
  const texts = new Map<string, string>();
  const links = new Map<string, string>();
  const folders = new Map<string, Set<string>>();

  for (const [written, entry] of Object.entries(tree)) {
    const path = normalize(written);
    if (typeof entry !== "string") links.set(path, resolve(dirname(path), entry.link));
    else if (written.endsWith("/")) folders.set(path, folders.get(path) ?? new Set());
    else texts.set(path, entry);
    for (const child of ancestors(path).slice(0, -1)) {
      folders.set(dirname(child), (folders.get(dirname(child)) ?? new Set<string>()).add(basename(child)));
    }
  }

  const follow = (path: string, hops = 0): string => {
    if (dirname(path) === path || hops > MAX_LINK_HOPS) return path;
    const here = resolve(follow(dirname(path), hops), basename(path));
    const target = links.get(here);
    return target === undefined ? here : follow(target, hops + 1);
  };

  return {
    async stat(path) {
      const realPath = follow(normalize(path));
      const text = texts.get(realPath);
      if (text !== undefined) return { kind: "file", size: text.length, mtimeMs: 0, realPath };
      return folders.has(realPath) ? { kind: "dir", size: 0, mtimeMs: 0, realPath } : undefined;
    },
    async list(path) {
      const names = folders.get(follow(normalize(path)));
      return names && [...names];
    },
    read: async (path) => texts.get(follow(normalize(path))),
  };
}

const MAX_LINK_HOPS = 8;
