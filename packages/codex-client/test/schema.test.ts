import { expect, test } from "vitest";
import * as z from "zod";
import { runCodex } from "../src/index.ts";
import { jsonSchemaOf, readReply } from "../src/schema.ts";
import { toStrict, withObjectRoot } from "../src/strict-schema.ts";
import { scriptedServer } from "../src/testing/index.ts";
import { schemaProblem } from "../src/testing/strict-mode.ts";

const shape = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("dot") }),
  z.object({ kind: z.literal("line"), length: z.number() }),
]);
const tree = z.array(z.lazy(() => z.union([z.string(), tree])));

test.for([
  ["a discriminated union", z.object({ shape }), { shape: { kind: "dot" } }],
  ["a union at the root", shape, { value: { kind: "dot" } }, { kind: "dot" }],
  ["a list at the root", z.array(z.number()), { value: [1] }, [1]],
  ["a string at the root", z.enum(["a", "b"]), { value: "a" }, "a"],
  ["a recursive root", tree, { value: ["a", ["b"]] }, ["a", ["b"]]],
  ["a record with known keys", z.record(z.enum(["a", "b"]), z.number()), { a: 1, b: 2 }],
  ["a tuple", z.object({ pair: z.tuple([z.string(), z.number()]) }), { pair: ["a", 1] }],
  ["an open object with a default", z.looseObject({ value: z.url().default("a:b") }), { value: "c:d" }],
])("%s is converted to strict form, and its reply is read back", async ([, schema, reply, value = reply]) => {
  expect(schemaProblem({ strict: true, schema: jsonSchemaOf(schema) })).toBeDefined();
  expect(schemaProblem({ strict: true, schema: toStrict(withObjectRoot(jsonSchemaOf(schema))) })).toBeUndefined();
  expect(await readReply(schema, JSON.stringify(reply))).toEqual({ value });
});

test("a recursive root still refers to itself, and not to its wrapper", () => {
  const { properties, $defs } = toStrict(withObjectRoot(jsonSchemaOf(tree)));
  expect(properties.value).toEqual($defs.root);
  expect(JSON.stringify($defs.root)).toContain('{"$ref":"#/$defs/root"}');
});

test.for([
  [z.object({ a: z.object({ scores: z.record(z.string(), z.number()) }) }), "a.scores is a record with open keys"],
  [z.object({ list: z.array(z.unknown()) }), "list[] is without a type"],
  [z.object({ both: z.intersection(z.string(), z.email()) }), "both is an intersection"],
])("a schema with no strict form is refused before Codex is looked for: %#", async ([schema, words]) => {
  await expect(runCodex({ prompt: "Hi", env: {}, schema })).rejects.toThrow(`The schema of ${words}`);
});

test("the scripted server refuses a schema that is not strict", async () => {
  const server = await scriptedServer();
  const body = JSON.stringify({ input: [], text: { format: { strict: true, schema: { type: "array" } } } });
  const response = await fetch(`${server.origin}/v1/responses`, { method: "POST", body });
  expect([response.status, (await response.json()).error.code]).toEqual([400, "invalid_json_schema"]);
  await server.close();
});
