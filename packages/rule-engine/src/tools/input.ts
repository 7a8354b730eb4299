import { escapePlaceholders } from "../effects/placeholders.ts";

/** A tool's parameters. */
export type Input = Readonly<Record<string, unknown>>;
export type Names = string | readonly string[] | undefined;

/** The values of those of the named parameters that the call has. */
export function valuesOf(input: Input, names: Names): unknown[] {
  const given = (typeof names === "string" ? [names] : (names ?? [])).filter((name) => Object.hasOwn(input, name));
  return given.map((name) => input[name]);
}

export const isText = (value: unknown): value is string | string[] =>
  typeof value === "string" || (Array.isArray(value) && value.every((item) => typeof item === "string"));

/** The texts in the named parameters, each of which may be one text or a list. */
export function textsOf(input: Input, names: Names): string[] {
  const items = ([] as unknown[]).concat(...valuesOf(input, names));
  return items.filter((item) => typeof item === "string").map(escapePlaceholders);
}

export const pathsOf = (input: Input, names: Names, home: string): string[] =>
  textsOf(input, names)
    .map((path) => path.trim().replace(/^~(?=[\\/]|$)/, () => home))
    .filter((path) => path !== "");
