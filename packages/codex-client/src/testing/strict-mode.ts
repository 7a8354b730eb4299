import type { JsonSchema } from "../strict-schema.ts";

export interface Format {
  strict?: boolean;
  schema?: JsonSchema;
}

const REFUSED = ["oneOf", "allOf", "not", "if", "patternProperties", "propertyNames", "prefixItems", "default"];

/** Why OpenAI's API, going by its documentation, would refuse this format of a reply. */
export function schemaProblem({ strict, schema }: Format = {}): string | undefined {
  if (!strict || !schema) return undefined;
  return schema.type !== "object" || schema.anyOf ? "the root must be an object." : problemIn(schema);
}

function problemIn(schema: JsonSchema): string | undefined {
  const { properties = {}, required = [], $defs = {}, anyOf = [], items = [] } = schema as Record<string, object>;
  const refused = REFUSED.find((keyword) => keyword in schema);
  if (refused) return `'${refused}' is not permitted.`;
  if (!["type", "enum", "const", "$ref", "anyOf"].some((key) => key in schema)) return "a schema must have a type.";
  if ([schema.type].flat().includes("object")) {
    if (schema.additionalProperties !== false) return "'additionalProperties' must be false.";
    const missing = Object.keys(properties).find((key) => !Object.values(required).includes(key));
    if (missing) return `'required' must include '${missing}'.`;
  }
  return [properties, $defs, anyOf, [items].flat()].flatMap(Object.values).map(problemIn).find(Boolean);
}
