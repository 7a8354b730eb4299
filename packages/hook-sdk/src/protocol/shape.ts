// The core classes start in about half the time that zod/mini takes to wrap them.
import * as z from "zod/v4/core";
import { asJson } from "../values.ts";

/**
 * The protocol written as data, from which come both the types and the zod schemas. So the two cannot
 * drift apart, a process builds only the schema that it needs, and no zod type reaches our users.
 *
 * `"a|b"` is a string with known values, `[shape]` is a list, and a key that ends in `?` is optional.
 */
export type Shape = keyof Primitives | `${string}|${string}` | readonly [Shape] | ObjectShape;
export type ObjectShape = { readonly [key: string]: Shape };

interface Primitives {
  string: string;
  "string|null": string | null;
  number: number;
  boolean: boolean;
  object: Record<string, unknown>;
  unknown: unknown;
}

export type Infer<S> = S extends keyof Primitives
  ? Primitives[S]
  : S extends string
    ? Split<S> | (string & {})
    : S extends readonly [infer Item]
      ? Infer<Item>[]
      : Flatten<
          { -readonly [K in keyof S as Exclude<K, `${string}?`>]: Infer<S[K]> } & {
            -readonly [K in keyof S as K extends `${infer Name}?` ? Name : never]?: Infer<S[K]>;
          }
        >;

export type Flatten<T> = { [K in keyof T]: T[K] } & {};
type Split<S> = S extends `${infer First}|${infer Rest}` ? First | Split<Rest> : S;

export type Parser = (value: Record<string, unknown>) => Record<string, unknown>;

/**
 * Makes a function that returns a copy of its value, unknown fields included. A wrong field must not turn off a handler
 * that does not use it. So an optional one is left out, and a required one throws an error when it is read.
 */
export function parserFor(shape: ObjectShape): Parser {
  let uses = 0;
  let whole: z.$ZodType | undefined;
  return (value) => {
    // Most commands parse once, so only a second use pays for the schema that fits every value.
    if (++uses === 2) whole = schemaFor(shape);
    return parse(shape, whole ?? schemaFor(shape, value), value);
  };
}

function parse(shape: ObjectShape, schema: z.$ZodType, value: Record<string, unknown>): Record<string, unknown> {
  const issues = z.safeParse(schema, value).error?.issues ?? [];
  if (issues.length === 0) return { ...value };

  const copy = asJson(value);
  for (const issue of issues.filter(({ path }) => !dropOptional(shape, copy, path))) {
    const problem = `${issue.path.join(".")} should be of type ${"expected" in issue ? issue.expected : "unknown"}`;
    const parent = issue.path.slice(0, -1).reduce((inner, key) => Object(inner)[key], copy as unknown);
    // It is not enumerable, so that copying or logging the input does not count as using the field.
    Object.defineProperty(Object(parent), issue.path.at(-1) ?? "", {
      enumerable: false,
      get() {
        throw new Error(`its input is not valid (${problem})`);
      },
    });
  }
  return copy;
}

/** Deletes the innermost optional field on `path`, and tells whether there was one. */
function dropOptional(shape: Shape | undefined, value: unknown, [key, ...rest]: PropertyKey[]): boolean {
  if (key === undefined || typeof shape !== "object") return false;
  const name = String(key);
  const optional = isList(shape) ? undefined : shape[`${name}?`];
  const inner = isList(shape) ? shape[0] : (optional ?? shape[name]);
  if (dropOptional(inner, Object(value)[name], rest)) return true;
  return optional !== undefined && delete Object(value)[name];
}

/** Given a value, leaves out the optional fields that it lacks, since each schema costs start-up time. */
function schemaFor(shape: Shape, value?: unknown): z.$ZodType {
  if (shape === "object") return schemaFor({});
  if (shape === "number") return new z.$ZodNumber({ type: "number" });
  if (shape === "boolean") return new z.$ZodBoolean({ type: "boolean" });
  if (shape === "string|null") return new z.$ZodNullable({ type: "nullable", innerType: anyString });
  // The known values of a string are not enforced, since a newer host adds to them.
  if (typeof shape === "string") return anyString;
  if (isList(shape)) return new z.$ZodArray({ type: "array", element: schemaFor(shape[0]) });

  const fields: Record<string, z.$ZodType> = {};
  for (const [key, field] of Object.entries(shape)) {
    if (field === "unknown") continue;
    const name = key.endsWith("?") ? key.slice(0, -1) : key;
    const held = Object(value)[name];
    if (name === key || held !== undefined) fields[name] = schemaFor(field, held);
    else if (!value) fields[name] = new z.$ZodOptional({ type: "optional", innerType: schemaFor(field) });
  }
  return new z.$ZodObject({ type: "object", shape: fields });
}

const anyString = /* @__PURE__ */ new z.$ZodString({ type: "string" });

const isList = (shape: Shape): shape is readonly [Shape] => Array.isArray(shape);
