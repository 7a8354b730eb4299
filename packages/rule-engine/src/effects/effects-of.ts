import type { Files } from "../files.ts";
import { normalize } from "../paths/path.ts";
import type { Analysis, EffectOptions, ToolCall, Workspace } from "./effect.ts";
import { Facts } from "./facts.ts";
import { Budget, LimitError } from "./limits.ts";
import { Recorder } from "./recorder.ts";
import { type Input, recordTool } from "./tools.ts";

const SHELL_TOOLS = ["Bash", "Monitor"];
/** Each wildcard folder of a glob takes one more round. */
const MAX_ROUNDS = 8;

/** Works out what a tool call would do. It never throws. */
export async function effectsOf(
  { tool, input }: ToolCall,
  workspace: Workspace,
  files: Files,
  { wrappers = [] }: EffectOptions = {},
): Promise<Analysis> {
  const fields: Input = Object(input);
  const command = SHELL_TOOLS.includes(tool) && typeof fields.command === "string" ? fields.command : undefined;
  const facts = new Facts(files);
  const { cwd, root, home } = workspace;
  const tidy = { ...workspace, cwd: normalize(cwd), root: normalize(root), home: normalize(home) };
  let recorder: Recorder | undefined;
  let failure: Pick<Analysis, "limit" | "incomplete"> | undefined;

  try {
    for (let round = 1; round === 1 || (await facts.arrived()); round++) {
      if (round > MAX_ROUNDS) throw new Error(`a glob has more than ${MAX_ROUNDS - 1} wildcard folders`);
      recorder = new Recorder(tidy, facts, new Budget(command?.length ?? 0));
      if (command === undefined) recordTool(tool, fields, recorder);
      else {
        shell ??= await import("../shell/analyse.ts");
        shell.recordCommand(command, recorder, wrappers);
      }
    }
  } catch (error) {
    failure = error instanceof LimitError ? { limit: error.message } : { incomplete: String(Object(error).message) };
  }
  if (!failure?.limit) await recorder?.resolveLinks();

  const incomplete = recorder?.incomplete ?? facts.problem;
  return {
    effects: [{ kind: "tool", tool }, ...(recorder?.effects ?? [])],
    ...(command !== undefined && { command }),
    ...(incomplete && { incomplete }),
    ...failure,
  };
}

/** The parser is loaded by the first shell call. */
let shell: typeof import("../shell/analyse.ts") | undefined;
