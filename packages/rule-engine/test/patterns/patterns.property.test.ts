import { posix } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { literalFilter } from "../../src/patterns/literals.ts";
import { parseRegex } from "../../src/patterns/parse.ts";
import { pathGlobs } from "../../src/patterns/path-glob.ts";
import { Regex } from "../../src/patterns/regex.ts";
import { literalsOf, PatternError } from "../../src/patterns/tree.ts";

const budget = () => ({ steps: 1e8 });
const joined = (parts, maxLength, separator = "") =>
  fc.array(parts, { minLength: 1, maxLength }).map((list) => list.join(separator));
const texts = fc.array(fc.string({ unit: fc.constantFrom(..."aaabbA 1-😀"), maxLength: 5 }), {
  minLength: 20,
  maxLength: 20,
});

/** Patterns that mean the same in Python and in JavaScript, shallow enough for RegExp to finish. */
const { choice: patterns } = fc.letrec((tie) => ({
  choice: joined(joined(tie("item"), 3), 2, "|"),
  item: fc.oneof(
    { maxDepth: 1, depthSize: "small" },
    fc
      .tuple(fc.constantFrom("a", "b", "ab", ".", "😀", "[ab]", "[^a]", "\\w", "\\S", "[\\d -]"), tie("count"))
      .map((parts) => parts.join("")),
    fc.constantFrom("^", "$", "\\b"),
    fc
      .tuple(fc.constantFrom("(", "(?:"), tie("choice"), tie("count"))
      .map(([open, inner, count]) => `${open}${inner})${count}`),
    fc.tuple(fc.constantFrom("(?=", "(?!", "(?<=", "(?<!"), tie("choice")).map(([open, inner]) => `${open}${inner})`),
  ),
  count: fc.constantFrom("", "", "*", "+", "?", "*?", "+?", "{2}", "{0,2}", "{1,}?"),
}));

it("matches whole texts as RegExp does, and never without one of its literals", async () => {
  await fc.assert(
    fc.property(patterns, fc.boolean(), texts, (pattern, ignoreCase, samples) => {
      const source = `${ignoreCase ? "(?i)" : ""}${pattern}`;
      const [ours, theirs] = [new Regex(source), new RegExp(`^(?:${pattern})$`, ignoreCase ? "sui" : "su")];
      for (const text of samples) {
        expect(ours.matchWhole(text, budget()) !== undefined).toBe(theirs.test(text));
        if (!ours.search(text, budget())) continue;
        expect(literalsOf(parseRegex(source).tree).some((literal) => literalFilter(text)(literal.toUpperCase()))).toBe(
          true,
        );
      }
    }),
  );
});

it("captures what RegExp captures", async () => {
  const group = fc.constantFrom("(.*)", "(.*?)", "(a+)", "(a|ab)", "(b)?", "([ab]{1,2}?)", "(\\w*)", "a", "(?!b)", " ");
  await fc.assert(
    fc.property(joined(group, 4), texts, (pattern, samples) => {
      for (const text of samples) {
        const captures = new Regex(pattern).search(text, budget());
        const expected = new RegExp(pattern, "su").exec(text)?.map((part) => part ?? "");
        expect(captures && [...captures.values()]).toEqual(expected && [...expected]);
      }
    }),
  );
});

it("runs any text as a pattern or a glob, or refuses it with a PatternError", async () => {
  const pieces = fc.constantFrom(..."ab1.*+?|(){}[]^$\\,-<>=!:#P/ \n😀", "(?", "(?x)", "\\U", "{2,3}", "**", "\uD83D");
  await fc.assert(
    fc.property(joined(pieces, 12), (source) => {
      const path = { short: source, anchored: [source], ignoreCase: true };
      const attempt = (load, use) => {
        let loaded: unknown;
        try {
          loaded = load();
        } catch (error) {
          return expect(error).toBeInstanceOf(PatternError);
        }
        use(loaded);
      };
      attempt(
        () => new Regex(source),
        (regex) => regex.search(source, budget()),
      );
      attempt(
        () => pathGlobs(source),
        (globs) => globs.map((glob) => [glob.matches(path, budget()), glob.leadsThrough(path, budget())]),
      );
    }),
  );
});

it("matches a path when Node's glob matches it or a folder above it", async () => {
  const globs = joined(
    fc.oneof(fc.constant("**"), joined(fc.constantFrom("a", "b", "a*", "*b", "?", "[ab]", "[!a]", "{a,bb}"), 1)),
    3,
    "/",
  );
  const paths = fc.array(joined(fc.constantFrom("a", "b"), 2), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(globs, paths, (start, names) => {
      const glob = `top/${start}/*`;
      const path = `top/${names.join("/")}`;
      const expected = names.some((_, index) => posix.matchesGlob(`top/${names.slice(0, index + 1).join("/")}`, glob));
      const spellings = { short: path, anchored: [`./${path}`], ignoreCase: false };
      expect(pathGlobs(glob).some((one) => one.matches(spellings, budget()))).toBe(expected);
    }),
  );
});

it("never rules out a literal that a long text holds", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (literal) => {
      expect(literalFilter(`${"x ".repeat(3000)}${literal}`)(literal.toUpperCase())).toBe(true);
    }),
  );
});
