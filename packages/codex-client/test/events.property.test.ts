import * as fc from "fast-check";
import { expect, test } from "vitest";
import { advance, NEW_TURN, readEvent } from "../src/events.ts";
import { CODEX_REMEDIES, classify, toFailure } from "../src/failures.ts";

const text = fc.string({ unit: "binary" });
const fold = (lines: string[]) => lines.flatMap((line) => readEvent(line) ?? []).reduce(advance, NEW_TURN);
const json = (value: unknown) => JSON.stringify(value);

const step = fc.record({ kind: fc.constantFrom("say", "say", "retry", "complete", "fail", "noise"), text });
const wire = {
  say: (text: string) => ({ type: "item.completed", item: { id: "item_0", type: "agent_message", text } }),
  retry: (message: string) => ({ type: "error", message }),
  complete: () => ({ type: "turn.completed", usage: { input_tokens: 1, new_count: {} } }),
  fail: (message: string) => ({ type: "turn.failed", error: { message } }),
  noise: (text: string) =>
    [
      { type: "item.started", item: { type: "agent_message", text } },
      { type: "item.completed", item: { type: "reasoning", text } },
      { type: "item.completed", item: { type: "error", message: text } },
      { type: "item.completed", item: { type: "command_execution", aggregated_output: text } },
      { type: `new.${text}`, text },
    ][text.length % 5],
};

test("The reply is the last message since the last retry, and only of a completed turn", async () => {
  await fc.assert(
    fc.property(fc.array(step), fc.nat(), (steps, cut) => {
      const lines = steps.map(({ kind, text }) => json(wire[kind](text)));
      const torn = json(wire.complete());
      const turn = fold([...lines, torn.slice(0, cut % torn.length)]);

      const end = steps.findIndex(({ kind }) => kind === "complete" || kind === "fail");
      if (end < 0) return void expect(turn.state).toBe("running");
      if (steps[end].kind === "fail") return void expect(turn).toEqual({ state: "failed", message: steps[end].text });
      const last = steps.slice(0, end).findLast(({ kind }) => kind === "say" || kind === "retry");
      expect(turn).toEqual({
        state: "completed",
        text: last?.kind === "say" ? last.text : undefined,
        usage: { inputTokens: 1, cachedInputTokens: 0, outputTokens: 0, reasoningTokens: 0 },
      });
    }),
  );
});

test("No line makes the reader throw or give a field of the wrong type", async () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const record = (fields: object) => fc.oneof(any, fc.record(fields, { requiredKeys: [] }));
  const event = record({
    type: fc.constantFrom("turn.started", "turn.completed", "turn.failed", "item.completed", "error", "__proto__"),
    item: record({ type: fc.constantFrom("agent_message", "reasoning", "error"), text: any, message: any }),
    usage: record({ input_tokens: any, output_tokens: any }),
    error: record({ message: any }),
    message: any,
  });
  await fc.assert(
    fc.property(fc.oneof(text, event.map(json), event.map(json)), (line) => {
      const { usage = {}, ...words } = { usage: undefined, ...readEvent(line) };
      for (const word of Object.values(words)) expect(word).toBeTypeOf("string");
      for (const count of Object.values(usage)) expect(count).toBeTypeOf("number");
    }),
  );
});

test("A failure's message is one short line without control characters", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary-ascii", size: "large" }), (said) => {
      expect(toFailure(classify(said), CODEX_REMEDIES).message).toMatch(/^\P{Cc}{0,400}$/u);
    }),
  );
});
