import { encodeBraces, expandBraces } from "../effects/braces.ts";
import { locate, type WorkingFolder } from "../effects/locate.ts";
import { recordPatch } from "../effects/patch.ts";
import type { Recorder } from "../effects/recorder.ts";
import { envFilesHit } from "../effects/search.ts";
import { selectedBy } from "../effects/wildcards.ts";
import { type Input, type Names, pathsOf, textsOf } from "./input.ts";
import type { Tool } from "./table.ts";

const NEW_TEXT = ["content", "new_string", "new_source", "code_edit", "newText", "body", "repl", "text"];
const OLD_TEXT = ["old_string", "oldText", "needle"];

/** Records what a tool does to files and on the network. */
export function recordOperations(tool: Tool, input: Input, place: WorkingFolder, recorder: Recorder): void {
  const paths = (names: Names) => pathsOf(input, names, recorder.workspace.home);
  for (const url of new Set(textsOf(input, tool.fetch))) recorder.fetch(url);
  for (const patch of textsOf(input, tool.patch)) recordPatch(patch, place, recorder);
  if (tool.search) recordSearch(textsOf(input, tool.search), input, place, recorder);

  for (const path of paths(tool.read)) {
    if (/^https?:\/\//.test(path)) recorder.fetch(path);
    else recorder.show(recorder.open(path, place));
  }
  for (const path of paths(tool.delete)) recorder.delete(path, place, { recursive: input.recursive === true });
  for (const path of paths(tool.write)) {
    const change = input.mode === "append" ? "append" : "overwrite";
    recorder.writeText(path, place, { change, content: editedText(input, tool.content ?? NEW_TEXT) });
  }
  for (const path of paths(tool.edit)) {
    const content = editedText(input, tool.content ?? NEW_TEXT);
    recorder.writeText(path, place, { change: "edit", content, replaced: editedText(input, OLD_TEXT) });
  }
  const [source, target] = paths(tool.move);
  if (source && target) recorder.move(source, target, place);
}

/** The text of one side of an edit, or of a list of them. */
function editedText(input: Input, names: Names): string | undefined {
  const edits: Input[] = Array.isArray(input.edits) ? input.edits.map(Object) : [];
  const parts = [input, ...edits].flatMap((edit) => textsOf(edit, names));
  return parts.length > 0 ? parts.join("\n") : undefined;
}

function recordSearch(patterns: readonly string[], input: Input, place: WorkingFolder, recorder: Recorder): void {
  const { output_mode: mode, searchType = "content" } = input;
  if (mode === "files_with_matches" || mode === "count" || searchType !== "content") return;
  const { workspace, budget } = recorder;
  const folders = new Set(pathsOf(input, ["path", "paths", "relative_path"], workspace.home));
  const globs = textsOf(input, ["glob", "paths_include_glob", "filePattern"])
    .flatMap((glob) => glob.split(/\s+/))
    .flatMap((glob) => (glob.includes("{") ? expandBraces(encodeBraces(glob), budget) : glob.split(",")))
    .filter((glob) => glob !== "");
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const ignoresCase = (input["-i"] ?? input.ignoreCase) === true;
  const search = { patterns, ignoresCase, excluded, honoursGitignore: input.skip_ignored_files !== false };

  for (const folder of folders.size > 0 ? folders : ["."]) {
    const selected = globs.filter((glob) => !glob.startsWith("!")).map((glob) => selectedBy(folder, glob));
    recorder.show(recorder.open(folder, place, { recursive: selected.length === 0 }));
    const files = selected.length > 0 || input.type ? selected : envFilesHit(folder, search, place, recorder);
    for (const path of files) recorder.show(recorder.open(path, place));
  }
}

/** The git commands that `ExitWorktree` amounts to when it is told to discard what the worktree has. */
export function worktreeRemoval(input: Input, { workspace, lookups }: Recorder): string[][] {
  const { root, checkout } = workspace;
  if (input.action !== "remove" || input.discard_changes !== true || !checkout) return [];
  const gitFolder = /^gitdir: (.+)/.exec(lookups.read(`${root}/.git`) ?? "")?.[1];
  const head = gitFolder && lookups.read(locate(`${gitFolder}/HEAD`, { cwd: root }));
  const branch = /^ref: refs\/heads\/(.+)/.exec(head ?? "")?.[1];
  const git = ["git", "-C", checkout];
  return [[...git, "worktree", "remove", "--force", root], ...(branch ? [[...git, "branch", "-D", branch]] : [])];
}
