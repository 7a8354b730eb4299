import { createHooks, type Hooks } from "@reflexkit/hook-sdk";
import { recordIdle, recordPrompt } from "./activity/record.ts";
import { rearmOnce } from "./history/once.ts";
import { atPrompt } from "./history/prompt.ts";
import { atInterrupt, atStop } from "./history/stop.ts";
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
      return [...(await atPrompt(run, input)), ...run.lines()];
    })
    .on(
      "UserPromptSubmit",
      { name: "uncommitted", background: true, hosts: ["claude"] },
      async ({ session_id, cwd }, context) => {
        const { project, node } = await startRun(options, session_id, context);
        // Without this note, more files count as the user's, which only means more questions.
        await node()
          .then(({ noteUncommitted }) => noteUncommitted(project.store, session_id, cwd))
          .catch(() => {});
      },
    )
    .on("Stop", { name }, async (input, context) => {
      const run = await startRun(options, input.session_id, context);
      await run.withState(recordIdle(run, input.background_tasks));
      return [...(await atStop(run, input, options)), ...run.lines()];
    })
    .on("SessionStart", { name, matcher: "compact" }, async (input, context) => {
      await rearmOnce(await startRun(options, input.session_id, context));
    })
    .on("Interrupt", { name, hosts: ["claude"] }, async (input, context) => {
      const run = await startRun(options, input.session_id, context);
      await Promise.all([recordIdle(run), atInterrupt(run)]);
    });
}
