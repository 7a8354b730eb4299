import { wordGlob } from "../patterns/glob.ts";
import { listOf, type OneOrMore } from "./rule.ts";
import type { Test } from "./test.ts";

export type ParameterValues = Readonly<Record<string, OneOrMore<string | number | boolean>>>;

/** Each named parameter has one of its values. `options.force` reaches into an object, and any item of a list counts. */
export function parametersTest(parameters: ParameterValues): Test {
  const wanted = Object.entries(parameters).map(([name, values]) => ({
    steps: name.split("."),
    tests: listOf(values).map((value) => wordGlob(String(value))),
  }));
  return (_, { input, budget }) =>
    wanted.every(({ steps, tests }) =>
      steps
        .reduce((values, step) => values.flatMap((value) => Object(value)[step] ?? []), [input])
        .some((value) => tests.some((test) => test(typeof value === "object" ? "{}" : String(value), budget))),
    );
}

/** A tool's input as text: its values alone, then with their keys in each way that a pattern may spell them. */
export function inputTexts(input: unknown): string[] {
  const entries: [key: string, value: unknown][] = [["", input]];
  for (const [key, value] of entries) {
    if (typeof value !== "object" || value === null) continue;
    for (const [name, inner] of Object.entries(value)) entries.push([Array.isArray(value) ? key : name, inner]);
  }
  const lines = (line: (key: string, value: unknown) => string) =>
    entries.map(([key, value]) => line(key, typeof value === "object" && value ? "" : value)).join("\n");
  return [
    entries.flatMap(([, value]) => (typeof value === "string" ? value : [])).join("\n"),
    lines((key, value) => `${key}: ${value}`),
    lines((key, value) => `"${key}":${JSON.stringify(value)}`),
    lines((key, value) => `"${key}": ${JSON.stringify(value)}`),
  ];
}
