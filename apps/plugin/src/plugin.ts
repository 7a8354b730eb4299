import { createHooks, type HookContext, tellUser } from "@reflexkit/hook-sdk";
import { putCommandOnPath } from "./cli/on-path.ts";
import { heldCalls, openFindings } from "./evidence.ts";
import { lastSession } from "./last-session.ts";
import { damageNotice, settingsNotice, tellFaultOnce } from "./notices.ts";
import { openProject } from "./project.ts";
import { reflectHooks } from "./reflect/hooks.ts";
import { openGate } from "./review/gate.ts";
import { reviewHooks } from "./review/hooks.ts";

/** The hooks that need the state say so when it cannot be written. */
const noteSession = async (_input: unknown, context: HookContext) =>
  lastSession(await openProject(context))
    .set(Date.now())
    .catch(() => {});

/** Everything but the guard, which has a smaller program of its own. At Stop, review runs before reflect. */
export const plugin = createHooks({ onFault: tellFaultOnce })
  .on("UserPromptSubmit", { name: "settings" }, async ({ session_id }, context) => {
    const notice = await settingsNotice(await openProject(context), session_id);
    return notice !== undefined && tellUser(notice);
  })
  // In the background, because waiting for Node here would add half again to what the plugin costs at each start.
  .on("SessionStart", { name: "state", background: true }, noteSession)
  // A short run can end before that hook has.
  .on("UserPromptSubmit", { name: "state" }, noteSession)
  .on("SessionStart", { name: "command", background: true }, (_input, context) => putCommandOnPath(context))
  .mount(reviewHooks({ openProject }))
  .mount(reflectHooks({ openProject, evidence: [openFindings, heldCalls] }))
  .on("UserPromptSubmit", { name: "damage" }, async ({ session_id }, context) => {
    const project = await openProject(context);
    // Findings are the loss that matters most, and a background review would repair their file unheard.
    if (project.settings.review.enabled) await openGate(project).counts();
    const notice = await damageNotice(project, session_id);
    return notice !== undefined && tellUser(notice);
  });
