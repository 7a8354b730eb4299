import { escapePlaceholders } from "../effects/placeholders.ts";

/** A tool's parameters. */
export type Input = Readonly<Record<string, unknown>>;
export type Names = string | readonly string[] | undefined;

/** The values of those of the named parameters that the call has. */
export const valuesOf = (input: Input, names: Names): unknown[] =>
  [names ?? []].flat().flatMap((name) => (Object.hasOwn(input, name) && input[name] != null ? [input[name]] : []));

export const isText = (value: unknown): value is string | string[] =>
  [value].flat().every((item) => typeof item === "string");

/** The texts in the named parameters, each of which may be one text or a list. */
export const textsOf = (input: Input, names: Names): string[] =>
  valuesOf(input, names)
    .flat()
    .flatMap((item) => (typeof item === "string" ? escapePlaceholders(item) : []));

export const pathsOf = (input: Input, names: Names, home: string): string[] =>
  textsOf(input, names)
    .map((path) => path.trim().replace(/^~(?=[\\/]|$)/, () => home))
    .filter((path) => path !== "");
