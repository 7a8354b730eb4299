import { basename, dirname, join, resolve } from "node:path";
import { oneLine, shortPath } from "@reflexkit/guard";
import { copiesFolder, lossOf, readCopies } from "@reflexkit/guard/node";
import { count, type Project } from "@reflexkit/project";
import { findCheckout, realPath, within } from "@reflexkit/worktree";
import { type Restored, restoreCopy, type StoredCopy } from "@reflexkit/worktree/loss";
import { type Command, EXIT, type Result, wholeNumber } from "../command.ts";
import { time } from "../format.ts";
import { dataFolders } from "../locate.ts";
import { bold, dim, type Line, table } from "../output.ts";

const MAX_SHOWN = 40;

export const undo: Command = {
  name: "undo",
  summary: "Restore the latest loss from its saved copy, or the copy or paths that you name",
  operand: "[ID] [PATH]...",
  options: {
    list: { help: "Show this project's copies with their commands, or the files of one copy" },
    last: { value: "N", help: "Copies to list (30)" },
  },
  examples: ["reflexkit undo", "reflexkit undo --list", "reflexkit undo 3f9a1c", "reflexkit undo notes/plan.md"],
  exits: "1 when there is nothing to restore, or a file could not be restored",
  async run(project, call) {
    // Each install of the plugin keeps copies of its own, and so do other agents and programs that use the guard.
    const folders = [...(await dataFolders()), undefined];
    const stores = folders.map((folder) => copiesFolder({ ...project.env, CLAUDE_PLUGIN_DATA: folder }));
    const all = readCopies(project, stores);
    const named = all.find(({ id }) => id === call.operands[0]);
    const words = call.operands.slice(named ? 1 : 0);
    // A folder on the way may have been a link when the file was saved, or have become one since.
    const paths = words
      .map((word) => resolve(word))
      .flatMap((path) => [path, join(realPath(dirname(path)), basename(path))]);
    const isChosen = ({ path }: { path: string }) => paths.some((chosen) => chosen === path || within(chosen, path));

    const copies = (named ? [named] : all).filter((copy) =>
      paths.length > 0 ? copy.files.some(isChosen) : named || belongsHere(copy, project),
    );
    if (copies.length === 0 && words.length > 0) {
      throw new Error(`No saved copy has the id or the path "${words[0]}". \`reflexkit undo --list\` shows them.`);
    }
    if (call.flags.has("list")) {
      return named ? listFiles(project, named) : list(project, copies.slice(0, wholeNumber(call, "last", 30)), all);
    }

    for (const copy of copies) {
      const { files, refs, copy: narrowed } = await lossOf(project, copy, all);
      if (!named && !(paths.length > 0 ? files.some(isChosen) : files.length + refs.length > 0)) continue;
      const restored = await (paths.length > 0 ? restoreCopy(copy, paths) : restoreCopy(narrowed));
      if (restored.before) return report(project, copy, restored, restored.before);
    }
    const why =
      copies.length > 0 ? "what was saved is still there, or has been restored" : "this project has no saved copy";
    return { data: { restored: null }, lines: [`Nothing to restore: ${why}.`], code: EXIT.no };
  },
};

/** The command may run in a subfolder of a project without git, or in a repository that lies inside the project. */
function belongsHere({ project, files }: StoredCopy, { policy: { workspace } }: Project): boolean {
  if (project === workspace.repository) return true;
  const here = realPath(process.cwd());
  const root = findCheckout(here)?.root;
  if (root) return files.some(({ path, lost }) => lost && within(root, path));
  return project !== workspace.home && within(realPath(project), here) !== undefined;
}

async function list(project: Project, copies: StoredCopy[], all: StoredCopy[]): Promise<Result> {
  const entries = [];
  for (const copy of copies) {
    const { id, at, command, partial } = copy;
    const { files, refs } = await lossOf(project, copy, all);
    const isLost = files.length + refs.length > 0;
    const state = isLost ? "lost" : all.some(({ undoes }) => undoes === id) ? "restored" : "not lost";
    const saved = copy.files.filter(({ lost }) => lost).map(({ path }) => path);
    entries.push({ id, at, command, state, partial, files: saved, refs: copy.refs.map(({ name }) => name) });
  }
  const rows = entries.map(({ id, at, command, state, partial, files, refs }) => {
    const [first, ...more] = [...files.map((path) => nameOf(path, project)), ...refs.map(refName)];
    const what = `${oneLine(first ?? "", 40)}${more.length > 0 ? ` and ${more.length} more` : ""}`;
    return [bold(id), dim(time(at)), state, partial ? `${what} (partial)` : what, oneLine(command, 80)];
  });
  return { data: { copies: entries }, lines: rows.length > 0 ? table(rows, "") : ["This project has no saved copy."] };
}

function listFiles(project: Project, { id, at, command, files, refs }: StoredCopy): Result {
  const paths = files.filter(({ kind }) => kind === "file" || kind === "link").map(({ path }) => path);
  const names = [...paths.map((path) => nameOf(path, project)).sort(), ...refs.map(({ name }) => refName(name))];
  return {
    data: { id, at, command, files: paths, refs: refs.map(({ name }) => name) },
    lines: [[bold(id), "  ", dim(time(at)), `  ${oneLine(command, 300)}`], ...names.map((name) => `  ${name}`)],
  };
}

function report(project: Project, copy: StoredCopy, { files, refs, failed }: Restored, before: StoredCopy): Result {
  const rows = [
    ...refs.map(({ name, as, id }) => [
      "restored",
      `${refName(name)} at ${id.slice(0, 7)}${as === name ? "" : `, as ${refName(as)}`}`,
    ]),
    ...files
      .filter(({ isFolder }) => !isFolder)
      .map(({ change, path }) => [change, nameOf(path, project)])
      .sort(),
  ];
  const lines: Line[] = [
    ["Undid ", bold(oneLine(copy.command, 100)), dim(` (${time(copy.at)})`)],
    ...table(rows.slice(0, MAX_SHOWN)),
    ...(rows.length > MAX_SHOWN ? [`  and ${count(rows.length - MAX_SHOWN, "more file")}`] : []),
    ...failed.slice(0, MAX_SHOWN).map(({ path, reason }) => `Could not restore ${nameOf(path, project)}: ${reason}`),
    ...(copy.refs.some(({ name }) => name.startsWith("refs/remotes/"))
      ? ["The remote is as it was left. `git push` puts a branch back there."]
      : []),
    ...(copy.partial ? ["The copy was partial, so some of what the command destroyed is not back."] : []),
    dim(`To take this back, run \`reflexkit undo ${before.id}\`.`),
  ];
  const data = { restored: copy.id, command: copy.command, files, refs, failed, undo: before.id };
  return { data, lines, ...(failed.length > 0 && { code: EXIT.no }) };
}

const refName = (name: string) =>
  name
    .replace(/^refs\/(?:heads|remotes)\//, "branch ")
    .replace("refs/tags/", "tag ")
    .replace("refs/stash", "stash entry");

/** A line break in a name would pass for another row. */
const nameOf = (path: string, { policy }: Project) => shortPath(path, policy.workspace).replaceAll("\n", "\\n");
