export type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A deep copy that holds only what JSON can. */
export const asJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));

export function describeError(error: unknown): string {
  const text = error === Object(error) ? Object(error).message : String(error);
  return typeof text === "string" && text ? text.slice(0, 4000) : "an error without a message";
}
