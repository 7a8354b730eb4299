import { maskHostText, mentionRefusal } from "@reflexkit/guard";
import { type Engine, hostOf, isActive, type On } from "@reflexkit/hook-sdk/mod";
import { openProject } from "@reflexkit/project";

/** What a background command printed, or a command that the user ran with `!`. What the user types is left alone. */
const COMMAND_OUTPUT = /<(?:task-notification|bash-stdout|bash-stderr)>/;

/** Closes the ways into the conversation that are not tool calls. */
export function registerSecrets(on: On): void {
  on("prompt.mention", async ($, event, next) => {
    if (!(await isActive($))) return next(event);
    const host = await hostOf($);
    const refusal = await mentionRefusal(await openProject(host), event.path, host.projectDir);
    if (!refusal) return next(event);
    $.ui.log(`reflex: ${refusal} The prompt was sent without it.`);
    return { deny: refusal };
  }).catch(async ($, event, next) => {
    if (next.called) return next(event);
    $.ui.log(`reflex: @${event.mention} could not be checked against the rules, so it was left out.`);
    return { deny: "It could not be checked." };
  });

  on("session.append", { door: ["queue", "prompt", "delivery", "command"] }, async ($, event, next) => {
    const content = event.message.content.map(async (block) =>
      block.text && COMMAND_OUTPUT.test(block.text) ? { ...block, text: await masked($, block.text) } : block,
    );
    return next({ ...event, message: { ...event.message, content: await Promise.all(content) } });
  });

  // When the user fills in an env file that Claude wrote, the host shows Claude the change.
  on("prompt.attachment", { type: "edited_text_file" }, async ($, event, next) =>
    next({ ...event, text: await masked($, event.text) }),
  );

  // A skill's text includes the output of its inline commands.
  on("skill.prompt", async ($, event, next) => {
    const expanded = await next(event);
    return { ...expanded, text: await masked($, expanded.text) };
  });
}

async function masked($: Engine, original: string): Promise<string> {
  if (!(await isActive($))) return original;
  const context = await hostOf($);
  const run = { project: await openProject(context), context };
  return (await maskHostText(run, original, context.projectDir)).text;
}
