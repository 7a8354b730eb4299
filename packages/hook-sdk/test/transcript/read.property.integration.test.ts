import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readTranscript, readTranscriptTail } from "../../src/transcript/index.ts";
import { project } from "../support/project.ts";
import { collect, result, said, toLines, toolUse } from "../support/transcript.ts";

const text = fc
  .tuple(fc.string({ unit: "grapheme", maxLength: 3 }), fc.constantFrom(1, 1, 1, 1, 500, 30_000))
  .map(([unit, times]) => `>${unit.repeat(times)}`);
const piece = fc.oneof(
  text.map((one) => ({ lines: toLines([said(one)]), texts: [one] })),
  text.map((one) => ({ lines: toLines([toolUse("id"), result("id", one)]), texts: [one] })),
  text.map((one) => ({ lines: toLines([{ type: "api-request-blob", message: { content: one } }]), texts: [] })),
  text.map((one) => ({ lines: `${JSON.stringify(said(one)).slice(0, -2)}\n`, texts: [] })),
  fc
    .jsonValue()
    .map((message) => ({ lines: toLines([{ type: "assistant", message: [message] }, message]), texts: [] })),
);

test("damage loses only itself, and the tail is the end of the whole", async () => {
  const { cwd, write } = project();
  const path = join(cwd, "t.jsonl");
  await fc.assert(
    fc.asyncProperty(
      fc.array(piece, { maxLength: 40, size: "max" }),
      fc.integer({ min: 1, max: 9000 }),
      async (pieces, maxChars) => {
        write({ [path]: pieces.map(({ lines }) => lines).join("") });
        const whole = await collect(readTranscript(path));
        expect(whole.map((entry) => entry.text ?? entry.result)).toEqual(pieces.flatMap(({ texts }) => texts));

        const chars = (entry) => entry.text?.length ?? JSON.stringify(entry.input).length + entry.result.length;
        let total = 0;
        const first = whole.findLastIndex((entry) => {
          total += chars(entry);
          return total >= maxChars;
        });
        expect(await readTranscriptTail(path, { maxChars })).toEqual(whole.slice(Math.max(first, 0)));
      },
    ),
  );
});
