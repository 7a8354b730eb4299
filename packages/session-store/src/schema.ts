import { messageOf, StoreError } from "./errors.ts";
import type { Line } from "./format.ts";

/** A Standard Schema (zod, Valibot, ArkType and others) or a type guard. It must accept its own output as JSON. */
export type Schema<T> = StandardSchema<T> | ((data: unknown) => data is T);

interface StandardSchema<T> {
  readonly "~standard": { readonly validate: (data: unknown) => Result<T> | Promise<Result<T>> };
}

type Result<T> = { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** The line's record, unless it has none or the schema refuses it. */
export async function decode<T>({ fields }: Line, schema?: Schema<T>): Promise<{ value: T } | undefined> {
  if (!("data" in fields)) return undefined;
  const result = await validate(fields.data, schema);
  return result.issues ? undefined : result;
}

/** The record as readers will find it. One that they would skip, or that JSON would empty, is refused. */
export async function encode<T>(record: T, schema?: Schema<T>): Promise<unknown> {
  const data = throughJson(record);
  const { issues } = await validate(throughJson(data), schema);
  if (issues) throw new StoreError("invalid-record", `The record does not fit its schema: ${describe(issues)}`);
  return data;
}

async function validate<T>(data: unknown, schema?: Schema<T>): Promise<Result<T>> {
  if (schema === undefined) return { value: data as T };
  try {
    if ("~standard" in schema) return await schema["~standard"].validate(data);
    return schema(data) ? { value: data } : { issues: [{ message: "the type guard returned false" }] };
  } catch (error) {
    return { issues: [{ message: messageOf(error) }] };
  }
}

/** A copy as JSON carries it, which later edits by the caller cannot reach. */
export function throughJson<T>(record: T): T {
  try {
    if (record === undefined) throw new TypeError("it is undefined");
    return JSON.parse(JSON.stringify(record, refuseLoss));
  } catch (cause) {
    throw new StoreError("invalid-record", `The record is not JSON data: ${messageOf(cause)}`, { cause });
  }
}

function refuseLoss(_key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`it holds ${value}`);
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (!JSON_KINDS.has(kind)) throw new TypeError(`it holds a value of type ${kind}`);
  return value;
}

const JSON_KINDS = new Set(["Object", "Array", "String", "Number", "Boolean", "Null", "Undefined"]);

function describe([issue]: readonly Issue[]): string {
  const path = issue?.path?.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
  return path ? `${issue?.message} at ${path}` : `${issue?.message}`;
}
