import { type $ZodType, prettifyError, safeParseAsync, toJSONSchema } from "zod/v4/core";
import { parseJson } from "./events.ts";
import { type JsonSchema, needsWrapper, WRAPPER_KEY } from "./strict-schema.ts";

export const jsonSchemaOf = (schema: $ZodType): JsonSchema => {
  const { $schema: _, ...rest } = toJSONSchema(schema, { io: "input" });
  return rest;
};

/** Not every provider enforces a schema, and Codex does not check the reply. */
export async function readReply<Value>(
  schema: $ZodType<Value>,
  text: string,
): Promise<{ value: Value } | { problem: string }> {
  const json = parseJson(text.trim().replace(/^```(?:json)?\s(.*)```$/is, "$1"));
  if (json === undefined) return { problem: "The reply is not JSON." };
  const isWrapped = needsWrapper(jsonSchemaOf(schema)) && Object.keys(json ?? {}).join() === WRAPPER_KEY;
  const result = await safeParseAsync(schema, isWrapped ? (json as JsonSchema)[WRAPPER_KEY] : json);
  return result.success
    ? { value: result.data }
    : { problem: `The reply does not fit the schema: ${prettifyError(result.error)}` };
}
