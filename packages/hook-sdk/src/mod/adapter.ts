import type { Host } from "../context.ts";
import type { Hooks } from "../hooks.ts";
import { SKILL_COMMAND_ID } from "../protocol/call-id.ts";
import type { ClassicEvent, Engine, Next, On } from "./engine.ts";
import { answerAhead } from "./judge.ts";
import { listenForRewrites, noteLaterMods } from "./second-look.ts";
import { keepSentinel } from "./sentinel.ts";
import { describeNow, handles, openSession, type ReadVariables, type Session } from "./session.ts";
import { answerSkillCommand, duringSkill, TYPED } from "./skill-command.ts";
import { aroundToolCall, leaveToNode } from "./tool-call.ts";

// The host reads a mod's source, and lets `on` and `$` travel only into top-level functions. So state lives here.
let served: Hooks | undefined;
let session: Session | undefined;

/** Stands in for the command's `serve` when the same source is built as a mod. */
export async function serve(hooks: Hooks): Promise<void> {
  served ??= hooks;
}

/** Starts answering. Until this has run, every call is left to its command hook. */
export async function connect($: Engine, readVariables: ReadVariables): Promise<void> {
  if (served) session = await openSession($, served, readVariables);
  if (handles(served, "PreToolUse")) void keepSentinel($);
}

/** What a handler would find in its context, for mod hooks of your own. It works from `session.start` on. */
export async function hostOf($: Engine): Promise<Pick<Host, "env" | "files" | "projectDir">> {
  if (!session) throw new Error("hostOf() was called before the session started.");
  const { env, common } = await describeNow($, session, undefined);
  return { env, files: session.files, projectDir: env.CLAUDE_PROJECT_DIR ?? common.cwd };
}

/** Hooks the host's own events, and only those that the served handlers need. */
export function listen(on: On): void {
  const judgesCalls = handles(served, "PreToolUse");
  const judgesSkills = handles(served, "PreSkillShellCommand");

  on("turn.start", (_$, event, next) => {
    session?.turns.clear();
    return next(event);
  });
  if (judgesCalls || judgesSkills) {
    on("tool.call", ($, event, next) => {
      const live = session;
      if (!live) return leaveToNode($, live, event, next);
      const run = () => (judgesCalls ? aroundToolCall($, live, event, next) : next(event));
      return event.tool === "Skill" ? duringSkill(live, event.tool_use_id, String(event.skill), run) : run();
    }).catch(($, event, next) => (next.called ? next(event) : leaveToNode($, session, event, next)));
  }
  if (judgesCalls) noteLaterMods(on);
  if (judgesSkills) {
    // The host tests names itself, and hands every call over to test a regular expression.
    on("tool.check", { tool: ["Bash", "PowerShell"], tool_use_id: SKILL_COMMAND_ID }, async ($, event, next) => {
      if (session) await answerSkillCommand($, session, event, next.signal);
      return next(event);
    });
    on("command.run", (_$, event, next) => {
      // After /clear, a command's shell runs before any turn has started.
      session?.turns.clear();
      return session ? duringSkill(session, TYPED, event.command, () => next(event)) : next(event);
    });
  }
  if (handles(served, "PostToolUse")) on("classic.PostToolUse", aroundResult);
  if (handles(served, "PostToolUseFailure")) on("classic.PostToolUseFailure", aroundResult);
}

/** Adds the hooks that depend on the other mods, which are known once the session starts. */
export function listenAtStart(on: On): void {
  if (handles(served, "PreToolUse")) listenForRewrites(on);
}

/** Under managed settings the host keeps these events from a mod, and their command hooks run Node. */
async function aroundResult($: Engine, input: ClassicEvent, next: Next<ClassicEvent, unknown>) {
  if (!session) return next(input);
  const { handOver } = session;
  const { env } = await describeNow($, session, undefined);
  await answerAhead($, { session, input, env, signal: next.signal });
  return next(input).finally(() => handOver.withdraw(input));
}
