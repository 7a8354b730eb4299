import { expect, it } from "vitest";
import { Regex } from "../../src/patterns/regex.ts";

const matches = (pattern, text) => new Regex(pattern).matchWhole(text, { steps: 1e6 }) !== undefined;

// The answers are those of Python's re.fullmatch with DOTALL, but for the last three spellings, which it lacks.
it.each([
  ["a|ab", "ab", "abc"],
  ["a.b", "a\nb", "ab"],
  ["(?-s:a.b)", "a b", "a\nb"],
  ["(?i)école [a-c]", "ÉCOLE B", "ECOLE B"],
  ["(?i:a)b", "Ab", "AB"],
  ["(?x) a \\  b + # note", "a bb", "a b "],
  ["(?m)a$.^b", "a\nb", "a b"],
  ["a$.?", "a\n", "ab"],
  ["\\Aa\\Z.?", "a", "a\n"],
  ["a{,2}b{2,}c{1}", "bbbc", "aaabbc"],
  ["a{b}{}", "a{b}{}", "ab"],
  ["ab(?#note)+", "abb", "abab"],
  ["[]a-][^]]", "]b", "-]"],
  ["\\w+\\b\\s\\d", "файл ٣", "a-b 3"],
  ["(?a)\\w", "a", "é"],
  ["\\x41\\u00e9\\U0001F600\\101\\/\\ ", "Aé😀A/ ", "x41"],
  ["😀+.", "😀😀😀", "😀"],
  ["(?!.*--dry-run).*deploy.*", "deploy now", "deploy --dry-run"],
  ["git push .*--force(?!-with-lease).*", "git push --force-with-lease --force", "git push --force-with-lease"],
  ["(?=.*a)(?=.*b).*", "ba", "bb"],
  ["((?!test).)*\\.ts", "a.ts", "a.test.ts"],
  [".*(?<!\\.d)\\.ts", "a.ts", "a.d.ts"],
  [".*(?<!\\.test|\\.d)\\.ts", "a.ts", "a.test.ts"],
  ["(?<name>a)\\z", "a", "b"],
  ["^(?i)a", "A", "b"],
])("%s matches %j and not %j", (pattern, yes, no) => {
  expect([matches(pattern, yes), matches(pattern, no)]).toEqual([true, false]);
});

it.each(["(a)\\1", "(?P<a>.)(?P=a)", "(?>a)", "a*+", "(a)?(?(1)b|c)", "(?:a{200}){200}", "a{99999999999}"])(
  "refuses %s with a pointer to unless",
  (pattern) => {
    expect(() => new Regex(pattern)).toThrow(expect.objectContaining({ remedy: expect.stringContaining('"unless"') }));
  },
);

it.each([
  ["*.env", 'The "*" at character 1 has nothing to repeat.'],
  ["a(b", 'The "(" at character 2 is never closed.'],
  ["a)", 'The ")" at character 2 has no "(".'],
  ["[a", 'The "[" at character 1 is never closed.'],
  ["[z-a]", "The set at character 1 has an impossible range."],
  ["a{2,1}", "{2,1} has its bounds the wrong way round."],
  ["\\p{L}", "\\p is not an escape that patterns know."],
  ["a\\", "The pattern ends in a lone backslash."],
  ["(?P<a>.)(?P<a>.)", 'Two groups are named "a".'],
  ["(".repeat(200), "Groups are nested more than 100 deep."],
])("explains what is wrong with pattern %#", (pattern, message) => {
  expect(() => new Regex(pattern)).toThrow(message);
});

it.each(["(a*)*b", ".*a.*a.*b", "(?:(?!.*b).)*c", "(?:.(?<=a.*))*b"])(
  "takes steps in proportion to the text for %s",
  (pattern) => {
    const stepsFor = (length) => {
      const budget = { steps: 1e9 };
      new Regex(pattern).matchWhole("a".repeat(length), budget);
      return 1e9 - budget.steps;
    };
    expect(stepsFor(20_000) / stepsFor(2000)).toBeLessThan(10.1);
  },
);
