import { expect, expectTypeOf, test } from "vitest";
import * as z from "zod";
import * as mini from "zod/mini";
import { type CodexEvent, runCodex } from "../src/index.ts";
import { realCodex } from "./support.ts";

const usage = { inputTokens: 10, cachedInputTokens: 0, outputTokens: 5, reasoningTokens: 0 };

test("A turn gives the last message, the token usage and its progress", async () => {
  const codex = await realCodex({ script: { text: ["Looking.", "FAIL: é 中"] } });
  const events: CodexEvent[] = [];
  const prompt = "--help \"$(touch x)\" 'é'\r\n中";
  expect(await codex.run({ prompt, onEvent: (event) => events.push(event) })).toEqual({
    ok: true,
    text: "FAIL: é 中",
    value: "FAIL: é 中",
    usage,
  });
  expect(codex.requests.map((request) => request.prompt)).toEqual([prompt]);
  expect(events).toEqual([
    { type: "started" },
    { type: "message", text: "Looking." },
    { type: "message", text: "FAIL: é 中" },
    { type: "completed", usage },
  ]);
});

test("The user's model and effort apply unless others are given", async () => {
  const codex = await realCodex({ config: { model: "gpt-5.5", model_reasoning_effort: "high" } });
  await codex.run();
  await codex.run({ model: "gpt-6-sol", effort: "low", instructions: "Speak Latin." });
  expect(codex.requests.map(({ body }) => body)).toMatchObject([
    { model: "gpt-5.5", reasoning: { effort: "high" } },
    { model: "gpt-6-sol", reasoning: { effort: "low" } },
  ]);
  expect(codex.requests[1].raw.match(/Speak Latin/g)).toHaveLength(1);
});

test("A schema is sent in strict form, and the reply is parsed with it", async () => {
  const codex = await realCodex({ script: '```json\n{"score":3,"note":"ok"}\n```' });
  const result = await codex.run({
    schema: z.object({ score: z.number().transform(String), note: z.string().optional() }),
  });
  expect(result).toMatchObject({ ok: true, value: { score: "3", note: "ok" } });
  if (result.ok) expectTypeOf(result.value.score).toEqualTypeOf<string>();
  expect(codex.requests[0].body.text).toMatchObject({
    format: { strict: true, schema: { required: ["score", "note"], additionalProperties: false } },
  });
});

test("A provider that refuses the schema is asked for it in words", async () => {
  const refusal = { status: 400, body: { error: { message: "Unknown parameter: 'text'." } } };
  const codex = await realCodex({ script: ({ body }) => (body.text?.format ? refusal : '{"value":[3]}') });
  expect(await codex.run({ schema: z.array(z.number()) })).toMatchObject({ ok: true, value: [3] });
  expect(codex.requests).toHaveLength(2);
  expect(codex.requests[1].raw).toContain("Reply only with JSON that fits this schema");
});

test.for([
  ["Looks fine.", "The reply is not JSON."],
  ['{"score":"high"}', expect.stringMatching(/^The reply does not fit the schema: .* at score$/)],
])("The reply %s does not fit a schema, and is kept beside the failure", async ([text, message]) => {
  const codex = await realCodex({ script: text });
  expect(await codex.run({ schema: mini.object({ score: mini.number() }) })).toMatchObject({
    ok: false,
    failure: { kind: "invalid-reply", message },
    text,
    usage,
  });
});

test("A message from before a cut stream is never the reply", async () => {
  const stale = { text: "PASS", end: "cut" } as const;
  const codex = await realCodex({ script: [stale, "FAIL", stale, {}] });
  expect(await codex.run()).toMatchObject({ ok: true, text: "FAIL" });
  expect(await codex.run()).toMatchObject({
    ok: false,
    failure: { kind: "invalid-reply", message: "Codex finished without a reply." },
  });
});

test("A progress listener that throws does not cost the reply", async () => {
  const codex = await realCodex();
  const onEvent = () => {
    throw new Error("broken display");
  };
  expect(await codex.run({ onEvent, timeoutMs: Number.POSITIVE_INFINITY })).toMatchObject({ ok: true, text: "PASS" });
});

test("A deadline that is no duration is refused", async () => {
  await expect(runCodex({ prompt: "Hi", env: {}, timeoutMs: -1 })).rejects.toThrow(
    "timeoutMs must be zero or more, not -1.",
  );
});
