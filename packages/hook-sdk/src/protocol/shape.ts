import * as z from "zod/mini";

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

/** Returns a checked copy of `value`, with its unknown fields, or throws an error that names each wrong field. */
export function parse(shape: ObjectShape, value: unknown): Record<string, unknown> {
  const result = objectSchema(shape).safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    (issue) => `${issue.path.join(".")} should be of type ${"expected" in issue ? issue.expected : "unknown"}`,
  );
  throw new Error(`its input is not valid (${problems.slice(0, 5).join(", ")})`);
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function objectSchema(shape: ObjectShape) {
  const fields = Object.entries(shape).map(([key, field]): [string, z.ZodMiniType] =>
    // A changed optional field reads as absent, because it must not turn a guard off.
    key.endsWith("?") ? [key.slice(0, -1), z.catch(z.optional(schema(field)), undefined)] : [key, schema(field)],
  );
  return z.looseObject(Object.fromEntries(fields));
}

function schema(shape: Shape): z.ZodMiniType {
  if (typeof shape !== "string") return isList(shape) ? z.array(schema(shape[0])) : objectSchema(shape);
  if (shape === "number") return z.number();
  if (shape === "boolean") return z.boolean();
  if (shape === "object") return z.looseObject({});
  if (shape === "unknown") return z.optional(z.unknown());
  return shape === "string|null" ? z.nullable(z.string()) : z.string();
}

const isList = (shape: Shape): shape is readonly [Shape] => Array.isArray(shape);
