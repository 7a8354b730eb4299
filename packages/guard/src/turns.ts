import { createHooks, type Hooks, tellUser } from "@reflexkit/hook-sdk";
import { settingsNotice } from "./notices.ts";
import { type GuardOptions, startRun } from "./run.ts";

/** The part of the guard that runs when a turn starts and ends. */
export function guardTurns(options: GuardOptions = {}): Hooks {
  return createHooks().on("UserPromptSubmit", { name: "guard" }, async ({ session_id }, context) => {
    const { project } = await startRun(options, session_id, context);
    const notice = await settingsNotice(project, session_id);
    return notice !== undefined && tellUser(notice);
  });
}
