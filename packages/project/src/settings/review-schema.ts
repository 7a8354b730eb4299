import * as z from "zod/mini";
import { limit, setting } from "./fields.ts";

export const review = z.strictObject({
  enabled: setting(z.boolean(), "With false, nothing is sent to the reviewer."),
  reviewer: setting(z.enum(["codex", "claude"]), "The program that reviews. Read from the user's file only."),
  diffOnly: setting(z.boolean(), "With true, the reviewer sees the diff and no other code of the project."),
  ignore: setting(z.array(z.string()), "Globs of files that are never reviewed."),
  instructions: setting(z.string().check(z.maxLength(8000)), "What the reviewer should know about the project."),
  quietSeconds: limit(0, 300, "A background review starts this long after the last edit."),
  intervalSeconds: limit(0, 300, "The least time between two background reviews."),
  stopWaitSeconds: limit(1, 1500, "How long Stop waits for reviews."),
  callTimeoutSeconds: limit(1, 1500, "How long one call to the reviewer may take."),
  maxRounds: limit(0, 20, "How often Stop is blocked between two of your prompts.", z.int()),
  turnCalls: limit(1, 1000, "Review calls between two of your prompts.", z.int()),
  maxConcurrent: limit(1, 16, "Calls at once, over all your sessions.", z.int()),
  dailyCalls: limit(0, 5000, "Calls in any 24 hours, over all your sessions.", z.int()),
  stopReserve: limit(0, 1, "The share of dailyCalls that is kept for Stop."),
  pauseMinutes: limit(0, 1440, "How long calls pause after an outage, or a login or quota failure."),
  maxDiagnoses: limit(0, 100, "Failed commands diagnosed in a turn.", z.int()),
});
