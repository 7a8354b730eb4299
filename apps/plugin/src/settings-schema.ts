import * as z from "zod/mini";

const setting = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.optional(schema).check(z.describe(description));

const limit = (least: number, most: number, description: string, number: z.ZodMiniNumber<number> = z.number()) =>
  setting(number.check(z.minimum(least), z.maximum(most)), `${description} Read from the user's file only.`);

const phrase = (pattern: RegExp, remedy: string) => z.string().check(z.trim(), z.regex(pattern, remedy));

/** The plugin's own blocks of a settings file. The rest of the file is rule-engine's. */
export const sections = {
  review: z.strictObject({
    enabled: setting(z.boolean(), "With false, nothing is sent to Codex."),
    ignore: setting(z.array(z.string()), "Globs of files that are never reviewed."),
    instructions: setting(z.string().check(z.maxLength(8000)), "What the reviewer should know about the project."),
    quietSeconds: limit(0, 300, "A background review starts this long after the last edit."),
    intervalSeconds: limit(0, 300, "The least time between two background reviews."),
    stopWaitSeconds: limit(1, 1500, "How long Stop waits for reviews."),
    callTimeoutSeconds: limit(1, 1500, "How long one call to Codex may take."),
    maxRounds: limit(0, 20, "How often Stop is held between two of your prompts.", z.int()),
    maxConcurrent: limit(1, 16, "Codex processes at once, over all your sessions.", z.int()),
    dailyCalls: limit(0, 5000, "Calls in any 24 hours, over all your sessions.", z.int()),
    stopReserve: limit(0, 1, "The share of dailyCalls that is kept for Stop."),
    pauseMinutes: limit(0, 1440, "How long calls pause after a login or quota failure."),
    maxDiagnoses: limit(0, 100, "Failed commands diagnosed in a turn.", z.int()),
  }),
  reflect: z.strictObject({
    word: setting(phrase(/^.{1,100}$/, 'Give a word, such as "reflect".'), "The word that asks for a reflection."),
    skill: setting(
      phrase(/^\/?[\p{L}\p{N}_.:-]{1,200}$/u, 'Give a skill\'s name, such as "reflex:reflect".'),
      "The skill that is run.",
    ),
  }),
};
