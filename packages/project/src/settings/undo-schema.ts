import * as z from "zod/mini";
import { limit } from "./fields.ts";

export const undo = z.strictObject({
  maxMegabytes: limit(0, 1_000_000, "The room for all saved copies. One call may take a quarter of it."),
  maxDays: limit(0.01, 3650, "How long a saved copy is kept."),
});
