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

  on("session.append", { door: ["queue", "prompt", "delivery", "command", "note"] }, async ($, event, next) => {
    // Managed settings skip `skill.prompt`. The text of a skill that the user typed still passes here, as a hidden row.
    const isHidden = "isMeta" in event.message;
    const content = event.message.content.map(async (block) =>
      block.text && (isHidden || COMMAND_OUTPUT.test(block.text))
        ? { ...block, text: await masked($, block.text) }
        : block,
    );
    return next({ ...event, message: { ...event.message, content: await Promise.all(content) } });
  });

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
