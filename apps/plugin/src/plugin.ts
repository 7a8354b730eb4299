import { damageNotice, guardTurns, tellFaultOnce } from "@reflexkit/guard";
import { createHooks, type HookContext, tellUser } from "@reflexkit/hook-sdk";
import { lastSession, openProject } from "@reflexkit/project";
import { guardOptions } from "@reflexkit/project/node";
import { openGate } from "@reflexkit/project/review";
import { openFindings, stoppedCalls } from "./evidence.ts";
import { modNotice } from "./mod-notice.ts";
import { putCommandOnPath } from "./on-path.ts";
import { reflectHooks } from "./reflect/hooks.ts";
import { reviewHooks } from "./review/hooks.ts";

/** The hooks that need the state say so when it cannot be written. */
const noteSession = async (_input: unknown, context: HookContext) =>
  lastSession(await openProject(context))
    .set(Date.now())
    .catch(() => {});

/** Everything but the guard of tool calls. At Stop, rules come before review, and review before reflect. */
export const plugin = createHooks({ onFault: tellFaultOnce })
  .mount(guardTurns(guardOptions))
  // In the background, because waiting for Node here would add half again to what the plugin costs at each start.
  .on("SessionStart", { name: "state", background: true }, noteSession)
  // A short run can end before that hook has.
  .on("UserPromptSubmit", { name: "state" }, noteSession)
  .on("SessionStart", { name: "command", background: true }, (_input, context) => putCommandOnPath(context))
  .on("SessionStart", { name: "copies", background: true }, async (_input, context) => {
    (await import("@reflexkit/guard/node")).sweepCopies(await openProject(context));
  })
  .on("UserPromptSubmit", { name: "mod" }, async (_input, context) => {
    const notice = await modNotice(context);
    return notice !== undefined && tellUser(notice);
  })
  .mount(reviewHooks())
  .mount(reflectHooks({ evidence: [openFindings, stoppedCalls] }))
  .on("UserPromptSubmit", { name: "damage" }, async ({ session_id }, context) => {
    const project = await openProject(context);
    // Findings are the loss that matters most, and a background review would repair their file unheard.
    if (project.settings.review.enabled) await openGate(project).counts();
    const notice = await damageNotice(project, session_id);
    return notice !== undefined && tellUser(notice);
  });
