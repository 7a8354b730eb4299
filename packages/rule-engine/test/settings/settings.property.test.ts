import * as fc from "fast-check";
import { expect, it } from "vitest";
import { appendRule, checkPolicy } from "../../src/authoring.ts";
import { decide } from "../../src/index.ts";
import { bash, policyWith, rule, write } from "../support.ts";

const some = (...items) => fc.uniqueArray(fc.constantFrom(...items), { minLength: 1 });
const text = fc.string({ unit: fc.constantFrom(...'ab "\\/*,]}\n😀$&'), minLength: 1 }).map((tail) => `x${tail}`);
const conditions = {
  pattern: fc.constantFrom(".*a.*", "src/a\\.ts", "(?i)GIT .*", "(?!rm).*", "src/.*|make"),
  command: some("git push", "rm -r", "{make,git}", "*"),
  path: some("src/**", "*.ts", "src/*/b", "~/app/src/a.ts", "/src", "{docs,src}/a.ts"),
};
const rules = fc
  .record(
    {
      name: text,
      message: text,
      on: some("bash", "write", "read"),
      action: fc.constantFrom("ask", "reject"),
      ...conditions,
    },
    { requiredKeys: ["name", "message", "on", "action"] },
  )
  .filter((made) => Object.keys(conditions).some((key) => key in made));

/** Writes a value as a person might: with comments, stray commas, any line ends and any letter case. */
function untidy(value, pick) {
  const gap = () => pick(["", " ", "\n", "\r\n\t", " // a ], \n", "/* } */"]);
  const wrap = (open, items, close) =>
    open + gap() + items.join(`,${gap()}`) + (items.length > 0 ? pick(["", ","]) : "") + gap() + close;
  if (Array.isArray(value))
    return wrap(
      "[",
      value.map((item) => untidy(item, pick) + gap()),
      "]",
    );
  if (typeof value !== "object") return JSON.stringify(value);
  const entries = Object.entries(value).map(
    ([key, item]) => `"${pick([key, key.toUpperCase()])}"${gap()}:${untidy(item, pick)}`,
  );
  return wrap("{", entries, "}");
}

const files = fc
  .tuple(fc.array(rules, { maxLength: 3 }), fc.array(fc.nat(), { minLength: 50 }))
  .map(([list, numbers]) => {
    let turn = 0;
    const pick = (choices) => choices[numbers[turn++ % numbers.length] % choices.length];
    const other = { disable: ["git"] };
    const value = pick([
      list,
      { rules: list, ...other },
      ...(list.length === 1 ? [list[0], { rules: list[0] }] : []),
      ...(list.length === 0 ? [other] : []),
    ]);
    return { list, text: pick(["", "\uFEFF", "// top\n"]) + untidy(value, pick) + pick(["", "\n", " // end"]) };
  });

const definitionsIn = async (source) => {
  const policy = await policyWith(source);
  expect(policy.problems).toEqual([]);
  return policy.rules.filter(({ source }) => source.scope === "project").map(({ definition }) => definition);
};

it("reads an untidy file as it reads a clean one", () =>
  fc.assert(fc.asyncProperty(files, async ({ list, text }) => void expect(await definitionsIn(text)).toEqual(list))));

it("appends a rule to any file, and only inserts", () =>
  fc.assert(
    fc.asyncProperty(files, rules, async ({ list, text }, added) => {
      const longer = appendRule(text, JSON.stringify(added));
      expect(await definitionsIn(longer)).toEqual([...list, added]);
      let kept = 0;
      const before = text.replace(/\s/g, "");
      for (const unit of longer.split("")) if (unit === before[kept]) kept++;
      expect(kept).toBe(before.length);
    }),
  ));

it("points into the file for any damage, and still decides and checks", () =>
  fc.assert(
    fc.asyncProperty(files, fc.nat(), fc.nat(9), fc.oneof(fc.string(), fc.json()), async ({ text }, at, cut, noise) => {
      const damaged = text.slice(0, at % (text.length + 1)) + noise + text.slice((at % (text.length + 1)) + cut);
      const policy = await policyWith(damaged);
      for (const { line, column, cause } of await checkPolicy(policy)) {
        expect(cause).not.toContain("cannot be read");
        expect(column - 1).toBeLessThanOrEqual(damaged.split(/\r\n?|\n/)[line - 1].length);
      }
      expect((await decide(bash("rm -rf ~"), policy)).action).toBe("reject");
    }),
  ));

it("turns off only the rule that holds an arbitrary value", () =>
  fc.assert(
    fc.asyncProperty(
      fc.constantFrom("name", "on", "pattern", "path", "any", "unless", "examples"),
      fc.jsonValue(),
      async (key, value) => {
        const policy = await policyWith([
          rule({ command: "a", [key]: value }),
          rule({ name: "good", command: "good" }),
        ]);
        expect(policy.problems.filter(({ off }) => off !== "rule")).toEqual([]);
        expect(await checkPolicy(policy)).toEqual(expect.arrayContaining([...policy.problems]));
        expect((await decide(bash("good"), policy)).matches.map((match) => match.rule)).toContain("good");
      },
    ),
  ));

it("decides the same with and without the prefilter", () => {
  const commands = [
    "git push",
    "cd src; rm -r a.ts",
    "rm -r src",
    "rm -r src/x",
    "rm -r ~/app",
    "make",
    "grep -r x src",
    "mv docs b",
  ];
  return fc.assert(
    fc.asyncProperty(rules, fc.constantFrom(write("src/a.ts"), ...commands.map(bash)), async (made, call) => {
      const policy = await policyWith(made);
      const unfiltered = { ...policy, rules: policy.rules.map((one) => ({ ...one, literals: [""] })) };
      expect(await decide(call, policy)).toEqual(await decide(call, unfiltered));
    }),
  );
});
