export type JsonSchema = { [keyword: string]: unknown };

/** The keywords that strict mode takes as they are. Other constraints are left to the check of the reply. */
const KEPT = new Set([
  ...["type", "enum", "const", "description", "title", "$ref", "pattern", "minItems", "maxItems"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
]);
const FORMATS = new Set(["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"]);

/** The key under which a reply that is not an object travels. */
export const WRAPPER_KEY = "value";

export const needsWrapper = (schema: JsonSchema): boolean =>
  schema.type !== "object" || alternativesOf(schema) !== undefined;

/** Providers take only an object as the root, so any other schema becomes that of its one property. */
export function withObjectRoot(schema: JsonSchema): JsonSchema {
  if (!needsWrapper(schema)) return schema;
  const moved = (key: string, value: unknown) => (key === "$ref" && value === "#" ? "#/$defs/root" : value);
  const { $defs, $schema: _, ...root } = JSON.parse(JSON.stringify(schema), moved);
  const isRecursive = JSON.stringify([root, $defs]).includes('"#/$defs/root"');
  return {
    type: "object",
    properties: { [WRAPPER_KEY]: root },
    required: [WRAPPER_KEY],
    $defs: isRecursive ? { ...$defs, root } : $defs,
  };
}

/** Converts a schema to OpenAI's strict subset of JSON Schema. Throws a TypeError for a part that has no such form. */
export function toStrict(schema: JsonSchema, path = "the reply"): JsonSchema {
  const refuse = (what: string, instead: string): never => {
    throw new TypeError(`The schema of ${path} is ${what}, which providers refuse. ${instead}`);
  };
  const each = (schemas: unknown, pathOf: (key: string) => string) =>
    Object.fromEntries(Object.entries(schemas as object).map(([key, part]) => [key, toStrict(part, pathOf(key))]));

  const strict = Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEPT.has(keyword)));
  if (FORMATS.has(String(schema.format))) strict.format = schema.format;
  if (schema.$defs) strict.$defs = each(schema.$defs, (key) => key);
  const alternatives = alternativesOf(schema);
  if (alternatives) strict.anyOf = alternatives.map((part) => toStrict(part, path));
  if (schema.allOf) refuse("an intersection", "Merge its parts into one object.");
  if (!["type", "enum", "const", "$ref", "anyOf"].some((keyword) => keyword in strict)) {
    refuse("without a type", "Say which type it has.");
  }

  const types = [schema.type].flat();
  if (types.includes("array")) {
    const items = [schema.prefixItems, schema.items].flat().filter(Boolean);
    strict.items = toStrict(items.length > 1 ? { anyOf: items } : { ...(items[0] as JsonSchema) }, `${path}[]`);
  }
  if (types.includes("object")) {
    // A record whose keys are known is an object with those keys.
    const keys = (schema.propertyNames as { enum?: string[] } | undefined)?.enum;
    const properties =
      schema.properties ??
      Object.fromEntries(
        keys?.map((key) => [key, schema.additionalProperties]) ??
          refuse("a record with open keys", "Use a list of objects with a key and a value."),
      );
    const prefix = path === "the reply" ? "" : `${path}.`;
    strict.properties = each(properties, (key) => prefix + key);
    Object.assign(strict, { required: Object.keys(properties as object), additionalProperties: false });
  }
  return strict;
}

const alternativesOf = ({ anyOf, oneOf }: JsonSchema) => (anyOf ?? oneOf) as JsonSchema[] | undefined;
