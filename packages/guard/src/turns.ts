import { createHooks, type Hooks } from "@reflexkit/hook-sdk";
import { recordIdle, recordPrompt } from "./activity/record.ts";
import { settingsNotice } from "./notices.ts";
import { type GuardOptions, startRun } from "./run.ts";

/** The part of the guard that runs when a turn starts and ends. */
export function guardTurns(options: GuardOptions = {}): Hooks {
  const name = "guard";
  return createHooks()
    .on("UserPromptSubmit", { name }, async (input, context) => {
      const run = await startRun(options, input.session_id, context);
      run.tell(await settingsNotice(run.project, run.sessionId));
      await run.withState(recordPrompt(run, input));
      return run.lines();
    })
    .on("Stop", { name }, async (input, context) => {
      const run = await startRun(options, input.session_id, context);
      await run.withState(recordIdle(run, input.background_tasks));
      return run.lines();
    })
    .on("Interrupt", { name }, async (input, context) => {
      await recordIdle(await startRun(options, input.session_id, context));
    });
}
