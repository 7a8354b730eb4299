import { createHooks, type HookContext, type Hooks } from "@reflexkit/hook-sdk";
import { openProject } from "@reflexkit/project";
import { debug, EDIT_TOOLS, MCP_EDIT_TOOL, THINKING_TOOL } from "@reflexkit/project/review";
import type { Review, SessionInput } from "./session.ts";

const name = "review";
/** Longer than any wait that the settings allow, so that the gate's own deadlines decide. */
const timeoutMs = 30 * 60_000;
const inBackground = { name, timeoutMs, background: true } as const;
const waiting = (statusMessage: string) => ({ name, timeoutMs, statusMessage });

/** No hook here runs for a Read or for a Bash command that succeeds. */
export function reviewHooks(): Hooks {
  /** Loads the handlers, and the gate with them, only for an event of ours in a project where review is on. */
  const run =
    <Input extends SessionInput, Result>(
      pick: (handlers: typeof import("./handlers.ts")) => (review: Review, input: Input) => Promise<Result>,
    ) =>
    async (input: Input, context: HookContext): Promise<Result | undefined> => {
      const project = await openProject(context);
      const { enabled, offReason } = project.settings.review;
      debug(project.env, `${input.hook_event_name}: review is ${enabled ? "on" : `off, since ${offReason}`}`);
      if (!enabled) return undefined;
      const handlers = await import("./handlers.ts");
      return pick(handlers)(handlers.openReview(project, input, context.signal), input);
    };
  const joinTurn = run((handlers) => handlers.joinTurn);
  const leaveTurn = run((handlers) => handlers.leaveTurn);
  const reviewEdit = run((handlers) => handlers.reviewEdit);
  const restore = run((handlers) => handlers.restore);
  const startTurn = run((handlers) => handlers.startTurn);
  const advise = run((handlers) => handlers.advise);
  const diagnose = run((handlers) => handlers.diagnose);
  const summarize = run((handlers) => handlers.summarize);
  const stop = run((handlers) => handlers.stop);

  return createHooks()
    .on("SessionStart", { name, matcher: "compact" }, restore)
    .on("UserPromptSubmit", { name }, startTurn)
    .on("SubagentStart", { name }, joinTurn)
    .on("PostToolUse", { name, tool: "EnterWorktree" }, joinTurn)
    .on("PostToolUse", { ...inBackground, tool: EDIT_TOOLS }, reviewEdit)
    .on("PostToolUse", { ...inBackground, tool: MCP_EDIT_TOOL }, reviewEdit)
    .on("PostToolUse", { name, timeoutMs, tool: THINKING_TOOL }, advise)
    .on("PostToolUseFailure", { ...inBackground, tool: "Bash" }, diagnose)
    .on("PreCompact", waiting("The reviewer is noting what to keep"), summarize)
    .on("Stop", waiting("Checking for changes to review"), (input, context) =>
      // A stop rule has sent Claude back to work, so its change is not finished yet.
      context.earlier.decision === "keepGoing" ? undefined : stop(input, context),
    )
    .on("Interrupt", { name }, leaveTurn)
    .on("StopFailure", { name }, leaveTurn)
    .on("SessionEnd", { name }, leaveTurn);
}
