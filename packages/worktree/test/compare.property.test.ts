import * as fc from "fast-check";
import { expect, test } from "vitest";
import { advanceBase, fromText } from "../src/index.ts";

const touch = fc.record({
  by: fc.constantFrom("agent", "other", "nobody"),
  how: fc.constantFrom("replace", "insert", "remove"),
});

test("advancing the base past someone else's change leaves exactly the agent's", async () => {
  await fc.assert(
    fc.property(fc.array(touch, { maxLength: 25 }), fc.boolean(), (touches, agentFirst) => {
      const fileAfter = (...authors) =>
        fromText(
          touches
            .flatMap(({ by, how }, index) => {
              const changed = { replace: [`${by} ${index}`], insert: [`line ${index}`, `${by} ${index}`], remove: [] }[
                how
              ];
              return [...(authors.includes(by) ? changed : [`line ${index}`]), `between ${index}`];
            })
            .map((line) => `${line}\n`)
            .join(""),
        );
      const earlier = agentFirst ? ["agent"] : [];
      const change = { from: fileAfter(...earlier), to: fileAfter(...earlier, "other") };
      expect(advanceBase(fileAfter(), change, fileAfter("agent", "other")).text).toBe(fileAfter("other").text);
    }),
  );
});
