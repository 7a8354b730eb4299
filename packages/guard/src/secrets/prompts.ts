import { createHooks, deny, type Hooks, isUserPrompt } from "@reflexkit/hook-sdk";
import { type GuardOptions, startRun } from "../run.ts";
import { mentionRefusals } from "./mentions.ts";
import { maskHostText } from "./output.ts";

/**
 * Refuses a prompt that would bring a secret along: by an `@` mention, or as the notice of a background command.
 * A hook cannot leave out a part of a prompt. A mod can, and does that instead.
 */
export function guardPrompts(options: GuardOptions = {}): Hooks {
  return createHooks().on("UserPromptSubmit", { name: "guard" }, async (input, context) => {
    const { prompt, cwd } = input;
    if (isUserPrompt(input) && !prompt.includes("@")) return undefined;
    const run = await startRun(options, input.session_id, context);
    if (!isUserPrompt(input)) {
      const { names } = await maskHostText(run, prompt, cwd);
      if (names) return deny(`reflex: A background command printed a secret (${names}), so its notice was not sent.`);
    }
    const refusals = (await mentionRefusals(run.project, prompt, cwd)).join(" ");
    return refusals !== "" && deny(`reflex: The prompt was not sent. ${refusals} Send it again without the @.`);
  });
}
