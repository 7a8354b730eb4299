import * as z from "zod/mini";
import { keySchemas } from "./settings/language.ts";
import type { Sections } from "./settings/settings.ts";

/** The JSON Schema of a settings file in its three shapes, with the caller's sections. */
export function settingsJsonSchema(sections: Sections = {}): Record<string, unknown> {
  const settings = z.partial(z.strictObject({ $schema: z.string(), ...keySchemas, ...sections }));
  const schema = z.toJSONSchema(z.union([settings, keySchemas.rules]), {
    target: "draft-7",
    io: "input",
    reused: "ref",
    override: ({ jsonSchema }) => allowSingleItem(jsonSchema),
  });
  return { ...schema, allowComments: true, allowTrailingCommas: true };
}

/** Wherever a list is read, one item stands for a list of itself. */
function allowSingleItem(schema: z.core.JSONSchema.BaseSchema): void {
  const { type, items, minItems } = schema;
  if (type !== "array" || typeof items !== "object" || Array.isArray(items)) return;
  schema.anyOf = [{ type, items, ...(minItems && { minItems }) }, items];
  for (const key of ["type", "items", "minItems"]) delete schema[key];
}
