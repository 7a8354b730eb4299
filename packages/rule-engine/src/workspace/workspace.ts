import type { Files } from "../files.ts";
import { ancestors, basename, dirname, normalize, relative, resolve } from "../paths/path.ts";

export const PROJECT_FILE = ".reflex/reflex.json";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The folders that rules are about. Paths are absolute, with forward slashes. */
export interface Workspace {
  /** The root of the repository or worktree; outside git, the outermost folder with settings, or the start folder. */
  readonly root: string;
  /** The main checkout. It differs from `root` in a linked worktree. */
  readonly main: string;
  /** What all worktrees of the project have in common: the main checkout, or a git folder that lies apart from any. */
  readonly repository: string;
  /** Where the agent was started. */
  readonly folder: string;
  readonly home: string;
  readonly userFile: string;
  /** The settings file at the root, which may not exist yet. */
  readonly projectFile: string;
  readonly temp: readonly string[];
  readonly caseSensitive: boolean;
  /** Every spelling of the folders that count as the project. */
  readonly roots: readonly string[];
  /** The folders that a glob can start from, such as `~`, each in every spelling. */
  readonly anchors: readonly (readonly [name: string, path: string])[];
}

/** Finds the project around a folder, by file facts alone. */
export async function findWorkspace(files: Files, start: string, env: Environment): Promise<Workspace> {
  const home = normalize(env.HOME || env.USERPROFILE || "/");
  const from = (name: string, fallback: string) => resolve(home, env[name] || fallback);
  const config = from("XDG_CONFIG_HOME", ".config");
  const named = Object.entries({
    "~": home,
    $XDG_CONFIG_HOME: config,
    $XDG_STATE_HOME: from("XDG_STATE_HOME", ".local/state"),
    $XDG_DATA_HOME: from("XDG_DATA_HOME", ".local/share"),
    $CODEX_HOME: env.CODEX_HOME,
    $COPILOT_HOME: env.COPILOT_HOME,
    $QWEN_HOME: env.QWEN_HOME,
    $CLAUDE_CONFIG_DIR: from("CLAUDE_CONFIG_DIR", ".claude"),
    $CLAUDE_PLUGIN_ROOT: env.CLAUDE_PLUGIN_ROOT,
    $CLAUDE_PLUGIN_DATA: env.CLAUDE_PLUGIN_DATA,
    $TMPDIR: from("TMPDIR", env.TEMP || "/tmp"),
  });
  const spellings = async (path: string) => [...new Set([path, (await realPath(files, path)) ?? path])];
  const [[written = start, folder = written], anchorLists, caseSensitive] = await Promise.all([
    spellings(normalize(start)),
    Promise.all(
      named.map(async ([name, path]) =>
        (path ? await spellings(normalize(path)) : []).map((form) => [name, form] as const),
      ),
    ),
    isCaseSensitive(files, normalize(start)),
  ]);
  const anchors = anchorLists.flat();
  const pathsOf = (wanted: string) => anchors.filter(([name]) => name === wanted).map(([, path]) => path);
  const temp = [...new Set([...pathsOf("$TMPDIR"), ...SYSTEM_TEMP])];

  // A repository of dotfiles in the home folder does not make all of it one project.
  const shared = [...pathsOf("~"), ...temp].flatMap(ancestors);
  const candidates = ancestors(folder).filter((path) => path === folder || !shared.includes(path));
  const checkout = await findCheckout(files, candidates);
  const root = checkout?.root ?? (await outermostWithSettings(files, candidates)) ?? folder;
  const main = checkout?.main ?? root;
  const below = folder.slice(root.length);
  const writtenRoot = written.endsWith(below) ? written.slice(0, written.length - below.length) : root;

  return {
    root,
    main,
    repository: checkout?.repository ?? root,
    folder,
    home,
    userFile: resolve(config, "reflexkit/reflex.json"),
    projectFile: resolve(root, PROJECT_FILE),
    temp,
    caseSensitive,
    roots: [...new Set([root, writtenRoot || root, main])],
    anchors: [...anchors, ["..", dirname(root)]],
  };
}

/** The workspace as seen from `cwd`, which may lie in a worktree that the agent has entered since it started. */
export async function enter(files: Files, workspace: Workspace, cwd: string): Promise<Workspace> {
  if (cwd === workspace.folder || cwd === workspace.root) return workspace;
  const known = entered.get(workspace) ?? new Map<string, Workspace>();
  const before = known.get(cwd);
  if (before) return before;

  const real = await realPath(files, cwd);
  const here = await findCheckout(files, ancestors(real ?? cwd));
  const isOtherCheckout = here?.repository === workspace.repository && here.root !== workspace.root;
  const seen = isOtherCheckout ? { ...workspace, root: here.root, roots: [here.root, ...workspace.roots] } : workspace;
  if (known.size >= MAX_ENTERED) known.clear();
  if (real) entered.set(workspace, known.set(cwd, seen));
  return seen;
}

/** The ways from the root to each folder on the path down to where the agent was started, `""` first. */
export function levelsOf({ root, folder }: Workspace): string[] {
  return ancestors(folder)
    .flatMap((path) => relative(root, path, true) ?? [])
    .reverse();
}

const MAX_ENTERED = 1024;
const entered = new WeakMap<Workspace, Map<string, Workspace>>();

const SYSTEM_TEMP = ["/tmp", "/var/tmp", "/var/folders"]
  .flatMap((path) => [path, `/private${path}`])
  .concat("/dev/shm");

type Checkout = Pick<Workspace, "root" | "main" | "repository"> & { readonly gitFolder: string };

/**
 * The branch that is checked out around a folder: `""` outside git and on a detached HEAD, and `undefined` when only
 * git can tell, as in a repository that keeps its refs in a reftable.
 */
export async function readBranch(files: Files, folder: string): Promise<string | undefined> {
  const checkout = await findCheckout(files, ancestors(folder));
  if (!checkout) return "";
  const head = (await files.read(resolve(checkout.gitFolder, "HEAD")).catch(() => undefined))?.trim();
  if (head === undefined || head.endsWith("/.invalid")) return undefined;
  return /^ref:\s*refs\/heads\/(.+)/.exec(head)?.[1] ?? "";
}

async function findCheckout(files: Files, folders: string[]): Promise<Checkout | undefined> {
  const marks = await Promise.all(folders.map((folder) => stat(files, resolve(folder, ".git"))));
  const nearest = marks.findIndex(Boolean);
  const root = folders[nearest];
  if (root === undefined) return undefined;
  if (marks[nearest]?.kind !== "file") return { root, main: root, repository: root, gitFolder: resolve(root, ".git") };

  const read = async (path: string) => (await files.read(path).catch(() => undefined))?.trim();
  const gitFolder = resolve(root, (await read(resolve(root, ".git")))?.replace(/^gitdir:\s*/, "") ?? "");
  const common = await read(resolve(gitFolder, "commondir"));
  const shared = resolve(gitFolder, common ?? "");
  // The git folder of a submodule or a bare repository has no checkout around it.
  const hasMain = Boolean(common) && basename(shared) === ".git";
  const repository = (await realPath(files, hasMain ? dirname(shared) : shared)) ?? root;
  return { root, main: hasMain ? repository : root, repository, gitFolder };
}

async function outermostWithSettings(files: Files, folders: string[]): Promise<string | undefined> {
  const found = await Promise.all(folders.map((folder) => stat(files, resolve(folder, PROJECT_FILE))));
  return folders[found.findLastIndex(Boolean)];
}

async function isCaseSensitive(files: Files, folder: string): Promise<boolean> {
  if (!/^\/(?!\/)/.test(folder)) return false;
  const other = folder === folder.toUpperCase() ? folder.toLowerCase() : folder.toUpperCase();
  return other === folder || !(await stat(files, other));
}

const stat = (files: Files, path: string) => files.stat(path).catch(() => undefined);

async function realPath(files: Files, path: string): Promise<string | undefined> {
  const found = await stat(files, path);
  return found && normalize(found.realPath);
}
