import { expandBraces, markBraces } from "./braces.ts";
import { unmarked } from "./marks.ts";
import type { Recorder } from "./recorder.ts";
import { envFilesHit } from "./search.ts";
import { selectedBy } from "./wildcards.ts";

export type Input = Readonly<Record<string, unknown>>;

/** Tools by what they do, with the fields that hold their paths. MCP tools go by the last part of their name. */
const PATH_TOOLS: readonly (readonly [tool: RegExp, kind: "read" | "write" | "delete", fields: readonly string[]])[] = [
  [/^(?:Read|NotebookRead|Artifact)$/, "read", ["file_path", "file_paths", "notebook_path"]],
  [/^(?:Write|Edit|MultiEdit|NotebookEdit)$/, "write", ["file_path", "notebook_path"]],
  [/^Artifact$/, "write", ["out_dir"]],
  [/^Projects$/, "read", ["local_path"]],
  [/^Workflow$/, "read", ["scriptPath"]],
  [/^mcp__.*__read_(?:text_|media_|multiple_)?files?$/, "read", ["path", "paths", "file_path"]],
  [
    /^mcp__.*__(?:edit|write|create|move)_file$/,
    "write",
    ["path", "file_path", "target_file", "source", "destination"],
  ],
  [/^mcp__.*__delete_file$/, "delete", ["path", "file_path"]],
];
const CONTENT_FIELDS = ["content", "new_string", "new_source", "code_edit", "newText"];

/** Records the effects of a tool that is not a shell. */
export function recordTool(tool: string, input: Input, recorder: Recorder): void {
  if (tool === "Grep") recordSearch(input, recorder);
  if (tool === "WebFetch" || /^mcp__.*__fetch$/.test(tool)) for (const url of texts(input.url)) recorder.fetch(url);

  const { workspace } = recorder;
  for (const [, kind, fields] of PATH_TOOLS.filter(([names]) => names.test(tool))) {
    for (const path of fields.flatMap((field) => pathsIn(input[field], workspace.home))) {
      if (kind === "read") recorder.show(recorder.open(path, workspace));
      else if (kind === "delete") recorder.delete(path, workspace);
      else recorder.replace(path, contentOf(input));
    }
  }
}

function recordSearch(input: Input, recorder: Recorder): void {
  if (input.output_mode === "files_with_matches" || input.output_mode === "count") return;
  const { workspace, budget } = recorder;
  const folder = pathsIn(input.path, workspace.home)[0] || ".";
  const globs = texts(input.glob)
    .flatMap((glob) => glob.split(/\s+/))
    .flatMap((glob) => (glob.includes("{") ? expandBraces(markBraces(glob), budget) : glob.split(",")))
    .filter((glob) => glob !== "");
  const selected = globs.filter((glob) => !glob.startsWith("!")).map((glob) => selectedBy(folder, glob));
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const search = {
    patterns: texts(input.pattern),
    ignoresCase: input["-i"] === true,
    excluded,
    honoursGitignore: true,
  };
  recorder.show(recorder.open(folder, workspace, { recursive: selected.length === 0 }));
  for (const path of selected.length > 0 || input.type ? selected : envFilesHit(folder, search, workspace, recorder)) {
    recorder.show(recorder.open(path, workspace));
  }
}

function contentOf(input: Input): string | undefined {
  const edits: Input[] = Array.isArray(input.edits) ? input.edits.map(Object) : [];
  const parts = [input, ...edits].flatMap((edit) => CONTENT_FIELDS.flatMap((field) => texts(edit[field])));
  return parts.length > 0 ? parts.join("\n") : undefined;
}

function pathsIn(value: unknown, home: string): string[] {
  return texts(value).map((path) => path.trim().replace(/^~(?=[\\/]|$)/, () => home));
}

function texts(value: unknown): string[] {
  return [value].flat().flatMap((item) => (typeof item === "string" ? [unmarked(item)] : []));
}
