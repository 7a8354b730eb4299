import type { Analysis, EffectOptions, ToolCall, Workspace } from "../effects/effect.ts";
import { Budget, LimitError } from "../effects/limits.ts";
import { locate, type WorkingFolder } from "../effects/locate.ts";
import { Lookups } from "../effects/lookups.ts";
import { UNKNOWN } from "../effects/placeholders.ts";
import { Recorder } from "../effects/recorder.ts";
import type { Files } from "../files.ts";
import { normalize } from "../paths/path.ts";
import type { WindowsShells } from "../programs/shell.ts";
import type { Command } from "../shell/analyse.ts";
import { type Input, isText, pathsOf, valuesOf } from "./input.ts";
import { recordOperations, worktreeRemoval } from "./operations.ts";
import { type Tool, toolNamed } from "./table.ts";

/** Each wildcard folder of a glob takes one more round. */
const MAX_ROUNDS = 8;
/** The parameters with which an MCP tool names a repository, a store or a machine that is not this one. */
const ELSEWHERE = /^(?:owner|repo(?:sitory)?|project_?id|bucket|host(?:name)?|container|sandbox)(?:_?(?:id|name))?$/i;

/** Each parser is loaded by the first call that needs it. */
let shell: typeof import("../shell/analyse.ts") | undefined;
let windowsShells: WindowsShells | undefined;

/** Works out what a tool call would do. It throws only if a parser cannot be loaded. */
export async function effectsOf(
  call: ToolCall,
  workspace: Workspace,
  files: Files,
  { wrappers = [], tools: mappings = {} }: EffectOptions = {},
): Promise<Analysis> {
  const known = toolNamed(call.tool);
  const input = parametersOf(call, known);
  const mapping = Object.hasOwn(mappings, call.tool) ? mappings[call.tool] : undefined;
  const tools: Tool[] = mapping ? [known, mapping] : [known];
  const commands = tools.flatMap((tool) => commandsOf(tool, input));
  const text = commands.map(({ words }) => (typeof words === "string" ? words : words.join(" "))).join("\n");
  const isRemote = call.tool.startsWith("mcp__") && Object.keys(input).some((name) => ELSEWHERE.test(name));
  const lookups = new Lookups(files);
  const { cwd, root, home } = workspace;
  const tidy = { ...workspace, cwd: normalize(cwd), root: normalize(root), home: normalize(home) };
  let needsWindows = false;
  const windows = () => {
    needsWindows = !windowsShells;
    return windowsShells;
  };

  const placeOf = (tool: Tool): WorkingFolder => {
    if (isRemote && tool === known) return { cwd: UNKNOWN, remote: "host" };
    const [folder] = pathsOf(input, tool.cwd, tidy.home);
    return { cwd: folder ? normalize(locate(folder, tidy)) : tidy.cwd };
  };

  const record = (recorder: Recorder) => {
    recorder.effects.push({ kind: "tool", tool: call.tool });
    for (const tool of tools) {
      const place = placeOf(tool);
      if (!place.remote) recordOperations(tool, input, place, recorder);
    }
    const removal = known.exitsWorktree ? worktreeRemoval(input, recorder) : [];
    for (const command of [...commands, ...removal.map((words) => ({ words, language: "bash" as const, tool: known }))])
      shell?.recordCommand(command, placeOf(command.tool), { recorder, wrappers, windows });
  };

  if (commands.length > 0 || known.exitsWorktree) shell ??= await import("../shell/analyse.ts");
  let recorder: Recorder | undefined;
  let failure: Pick<Analysis, "limit" | "incomplete"> | undefined = unreadable(call.tool, known, input);
  for (let round = 1; !failure && (round === 1 || needsWindows || (await lookups.arrived())); round++) {
    // By its package name, so that a bundler can leave it out.
    if (needsWindows) windowsShells = await import("@reflexkit/rule-engine/powershell");
    needsWindows = false;
    try {
      if (round > MAX_ROUNDS) throw new Error(`a glob has more than ${MAX_ROUNDS - 1} wildcard folders`);
      recorder = new Recorder(tidy, lookups, new Budget(text.length));
      record(recorder);
    } catch (error) {
      failure = error instanceof LimitError ? { limit: error.message } : { incomplete: String(Object(error).message) };
    }
  }
  if (!failure?.limit) await recorder?.paths.lookUp();

  const effects = recorder?.effects ?? [{ kind: "tool", tool: call.tool }];
  const incomplete = recorder?.incomplete ?? lookups.problem;
  const mayWrite = failure || incomplete || recorder?.mayWrite || !known.complete;
  return {
    effects,
    ...(commands.length > 0 && { command: text }),
    ...(!mayWrite && effects.every(({ kind }) => kind !== "write" && kind !== "delete") && { readOnly: true }),
    ...(incomplete && { incomplete }),
    ...failure,
  };
}

/** An input that is only a text or a list of words is taken for the tool's command or patch. */
function parametersOf({ input }: ToolCall, tool: Tool): Input {
  return isText(input) && tool.strict ? { command: input } : { ...tool.defaults, ...Object(input) };
}

function commandsOf(tool: Tool, input: Input): (Command & { readonly tool: Tool })[] {
  const isPowerShell = /(?:pwsh|powershell)(?:\.exe)?$/i.test(String(input.shell));
  const written = (names: Tool["bash"], language: Command["language"]) =>
    valuesOf(input, names).flatMap((words) => (isText(words) ? { words, language, tool } : []));
  return [...written(tool.bash, isPowerShell ? "powershell" : "bash"), ...written(tool.powershell, "powershell")];
}

/** The refusal of a call whose tool is known, and whose input is not what that tool takes. */
function unreadable(name: string, tool: Tool, input: Input): Pick<Analysis, "limit" | "incomplete"> | undefined {
  const names = tool.strict && (tool.bash ?? tool.powershell ?? tool.patch ?? tool.read ?? tool.write ?? tool.edit);
  if (!names || valuesOf(input, names).some(isText)) return undefined;
  // Some versions of Claude Code repeat a command by an alias. It was checked when it first ran.
  if (tool.bash && isText(input.rerun)) return { incomplete: "it repeats an earlier command by its alias" };
  return { limit: `The input of ${name} cannot be checked, because it has no text in "${names[0]}".` };
}
