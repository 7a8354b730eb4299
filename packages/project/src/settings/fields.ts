import * as z from "zod/mini";

export const setting = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.optional(schema).check(z.describe(description));

export const limit = (least: number, most: number, description: string, number: z.ZodMiniNumber<number> = z.number()) =>
  setting(number.check(z.minimum(least), z.maximum(most)), `${description} Read from the user's file only.`);
