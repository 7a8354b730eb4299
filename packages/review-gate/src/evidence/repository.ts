import { dirname, join } from "node:path";
import {
  type Content,
  findCheckout,
  GitError,
  gitBytes,
  gitFields,
  readContent,
  readTree,
  realPath,
  statOf,
  type Tree,
  within,
} from "@reflexkit/worktree";

/** The project as a reviewer may see it. */
export interface ProjectView {
  /** The real path of the folder to which all names are relative. */
  root: string;
  /** Files are read from this commit instead of the disk. */
  commit?: string;
  /** Nothing but the diff is taken from the project's files. */
  diffOnly: boolean;
  mask(text: string): string;
  /** A file's masked text, with as many lines as before, or undefined if the file must not be sent. */
  redact(path: string, text: string): Promise<string | undefined>;
}

/** A line as git found it. Its text is not masked: it may guide a choice of lines, and must never be sent. */
export interface Match {
  name: string;
  line: number;
  text: string;
}

/** The files that git tracks, and the changed ones. Only `read` gives text that may be sent. */
export interface Repository {
  names(): Promise<ReadonlySet<string>>;
  /** Whether a file's name alone allows it to be sent. */
  allows(name: string): Promise<boolean>;
  /** A file's masked lines, or undefined if it is untracked, withheld, a link, binary or too large. */
  read(name: string): Promise<string[] | undefined>;
  /** Says which files may be read soon, so that one call to git can fetch them all from a commit. */
  expect(names: string[]): void;
  findText(text: string): Promise<Match[]>;
  /** The lines with any of these whole words, which consist of letters, digits and underscores. */
  findWords(words: string[]): Promise<Match[]>;
}

const MAX_FILE_CHARS = 1024 * 1024;
/** Spelled out, since the user's git settings could change the form of the output. */
const GREP_FORMAT = ["-I", "-n", "-z", "--no-color", "--no-column", "--no-full-name", "--no-recurse-submodules"];

export function openRepository(project: ProjectView, changed: readonly string[]): Repository {
  const { root, commit } = project;
  const checkouts = commit ? [""] : checkoutsOf(root, changed);
  const files = new Map<string, Promise<string[] | undefined>>();
  const trees = new Map<string, Promise<Tree | undefined>>();
  let listing: Promise<Set<string>> | undefined;

  function names(): Promise<Set<string>> {
    listing ??= Promise.all(
      checkouts.map(async (prefix) => (await trackedIn(join(root, prefix), commit)).map((name) => prefix + name)),
    ).then((lists) => new Set([...lists.flat(), ...(commit ? [] : changed)]));
    return listing;
  }

  function expect(wanted: string[]): void {
    const missing = [...new Set(wanted)].filter((name) => !trees.has(name));
    const tree = readTree(root, commit, missing).catch(() => undefined);
    for (const name of missing) trees.set(name, tree);
  }

  async function load(name: string): Promise<string[] | undefined> {
    if (!(await names()).has(name)) return undefined;
    const path = join(root, name);
    expect([name]);
    const content = commit ? (await trees.get(name))?.(name) : readPlainFile(path);
    if (!content || content.opaque || content.text.length > MAX_FILE_CHARS) return undefined;
    const text = await project.redact(path, content.text);
    return text?.replace(/\n$/, "").split("\n");
  }

  return {
    names,
    expect,
    allows: async (name) => (await project.redact(join(root, name), "")) !== undefined,
    read(name) {
      const lines = files.get(name) ?? load(name);
      files.set(name, lines);
      return lines;
    },
    findText: (text) => grep(["-F", "-e", text]),
    async findWords(words) {
      if (words.length === 0) return [];
      // Many times faster than a list of fixed strings, but git may have been built without it.
      const alternatives = ["-P", "-e", `(?<!\\w)(?:${words.join("|")})(?!\\w)`];
      return grep(alternatives)
        .catch(() => grep(["-w", "-E", "-e", words.join("|")]))
        .catch(noneIfGitFails);
    },
  };

  async function grep(pattern: string[]): Promise<Match[]> {
    const args = ["grep", ...GREP_FORMAT, ...pattern, ...(commit ? [commit] : []), "--"];
    const found = checkouts.map(async (prefix) => {
      const output = (await gitBytes(join(root, prefix), args)).toString();
      return Array.from(output.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy), ([, name = "", line, text = ""]) => ({
        name: prefix + name.slice(commit ? commit.length + 1 : 0),
        line: Number(line),
        text,
      }));
    });
    return (await Promise.all(found)).flat();
  }
}

/** The root's own checkout as "", and as "folder/" each checkout below it that has a changed file. */
function checkoutsOf(root: string, changed: readonly string[]): string[] {
  const below = [...new Set(changed.map((name) => dirname(join(root, name))))].flatMap((folder) => {
    const checkout = findCheckout(folder);
    const name = checkout && within(root, checkout.root);
    return name ? [`${name}/`] : [];
  });
  return [...(findCheckout(root) ? [""] : []), ...new Set(below)];
}

/** The mode of a plain file starts with 100, unlike that of a link or a submodule. */
async function trackedIn(folder: string, commit: string | undefined): Promise<string[]> {
  const args = commit ? ["ls-tree", "-r", "-z", commit] : ["ls-files", "--stage", "-z"];
  const entries = await gitFields(folder, args).catch(noneIfGitFails);
  return entries.filter((entry) => entry.startsWith("100")).map((entry) => entry.slice(entry.indexOf("\t") + 1));
}

/** The diff can be reviewed without the rest of the project. The gate names a git that does not work. */
function noneIfGitFails(error: unknown): never[] {
  if (error instanceof GitError) return [];
  throw error;
}

/** A tracked file, or a folder above it, may have been replaced with a link to something that is withheld. */
const readPlainFile = (path: string): Content | undefined =>
  statOf(path)?.isFile() && realPath(path) === path ? readContent(path) : undefined;
