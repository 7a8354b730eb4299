import * as z from "zod/mini";
import { setting } from "./fields.ts";
import { review } from "./review-schema.ts";
import { undo } from "./undo-schema.ts";

const phrase = (pattern: RegExp, remedy: string) => z.string().check(z.trim(), z.regex(pattern, remedy));

/** The plugin's own blocks of a settings file. The rest of the file is rule-engine's. */
export const sections = {
  review,
  undo,
  reflect: z.strictObject({
    word: setting(phrase(/^.{1,100}$/, 'Give a word, such as "reflect".'), "The word that asks for a reflection."),
    skill: setting(
      phrase(/^\/?[\p{L}\p{N}_.:-]{1,200}$/u, 'Give a skill\'s name, such as "reflex:reflect".'),
      "The skill that is run.",
    ),
  }),
};

export type Sections = typeof sections;
