import { type $ZodType, prettifyError, safeParseAsync, toJSONSchema } from "zod/v4/core";
import { parseJson } from "./events.ts";

/** The schema in the strict form that providers demand: objects are closed and every key is required. */
export const strictJsonSchema = (schema: $ZodType): string =>
  JSON.stringify(
    toJSONSchema(schema, {
      io: "input",
      override({ jsonSchema }) {
        delete jsonSchema.default;
        if (!jsonSchema.properties) return;
        jsonSchema.required = Object.keys(jsonSchema.properties);
        jsonSchema.additionalProperties = false;
      },
    }),
  );

/** Codex passes the schema on but does not check the reply, and not every provider enforces it. */
export async function readReply<Value>(
  schema: $ZodType<Value> | undefined,
  text: string,
): Promise<{ value: Value } | { problem: string }> {
  if (!text.trim()) return { problem: "Codex finished without a reply." };
  // Without a schema, Value is its default: string.
  if (!schema) return { value: text as Value };
  const json = parseJson(text.trim().replace(/^```(?:json)?\s(.*)```$/is, "$1"));
  if (json === undefined) return { problem: "The reply is not JSON." };
  const result = await safeParseAsync(schema, json);
  return result.success
    ? { value: result.data }
    : { problem: `The reply does not fit the schema: ${prettifyError(result.error)}` };
}
