import * as fc from "fast-check";
import { expect, test } from "vitest";
import { advanceBase } from "../src/content/compare.ts";
import { fromText, withoutOwnRevisions } from "../src/index.ts";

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

const revision = fc.record({ own: fc.boolean(), at: fc.nat(), removes: fc.boolean() });

test("without the author's revisions, a file has its first lines and those of others, less what others removed", async () => {
  await fc.assert(
    fc.property(fc.array(revision, { maxLength: 20 }), (edits) => {
      const lines = ["first", "second", "third", "fourth"];
      const content = () => fromText(lines.map((line) => `${line}\n`).join(""));
      const [start, expected] = [content(), new Set(lines)];
      // One revision each, since a removal and an insertion side by side would be a replacement.
      const revisions = edits
        .filter(({ own }, index) => own !== edits[index - 1]?.own)
        .map(({ own, at, removes }, index) => {
          if (!removes) lines.splice(at % (lines.length + 1), 0, `line ${index}`);
          const [removed] = removes ? lines.splice(at % (lines.length || 1), 1) : [];
          if (!own) removes ? expected.delete(removed) : expected.add(`line ${index}`);
          return { own, content: content() };
        });
      const base = withoutOwnRevisions(start, revisions).text.split("\n").slice(0, -1);
      expect(base.toSorted()).toEqual([...expected].sort());
      expect(base.filter((line) => lines.includes(line))).toEqual(lines.filter((line) => expected.has(line)));
    }),
  );
});

test.each([
  ["reformats the author's line", "a\nnew()\nb\n", "a\nnew();\nb\nmore\n", "a\nb\nmore\n"],
  ["puts back a line that the author removed", "a\n", "a\nb\n", "a\nb\n"],
])("when someone %s, that is not taken for their own work", (_, own, other, base) => {
  const revisions = [own, other].map((text) => ({ content: fromText(text), own: text === own }));
  expect(withoutOwnRevisions(fromText("a\nb\n"), revisions).text).toBe(base);
});
