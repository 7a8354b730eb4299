import { expect, it } from "vitest";
import { appendRule } from "../../src/authoring.ts";

const RULE = '{"name":"b","on":["read","write"]}';

it.each([
  [
    "no file",
    undefined,
    '{\n  "rules": [\n    {\n      "name": "b",\n      "on": [ "read", "write" ]\n    }\n  ]\n}\n',
  ],
  [
    "an object, after its comments",
    '// ours\n{ "rules": [\n  { "name":  "a" } // why\n  // more\n] }',
    '// ours\n{ "rules": [\n  { "name":  "a" }, // why\n  // more\n  {\n    "name": "b",\n    "on": [ "read", "write" ]\n  }\n] }',
  ],
  [
    "a bare list with a BOM, tabs, CRLF and a trailing comma",
    '\uFEFF[\r\n\t{ "name": "a" },\r\n]\r\n',
    '\uFEFF[\r\n\t{ "name": "a" },\r\n\t{\r\n\t\t"name": "b",\r\n\t\t"on": [ "read", "write" ]\r\n\t},\r\n]\r\n',
  ],
  [
    "a single rule",
    '{\n  "name": "a" // why\n}\n',
    '[\n  {\n    "name": "a" // why\n  },\n  {\n    "name": "b",\n    "on": [ "read", "write" ]\n  }\n]\n',
  ],
  [
    "an object without rules",
    '{\n    "disable": ["git"]\n}',
    '{\n    "disable": ["git"],\n    "rules": [\n        {\n            "name": "b",\n            "on": [ "read", "write" ]\n        }\n    ]\n}',
  ],
])("appends to %s", (_, before, after) => {
  expect(appendRule(before, RULE)).toBe(after);
});

it("appends several rules, with their own comments", () => {
  expect(appendRule("[]", '[{\n"name": "a" // why\n}, {"name": "b"}]')).toBe(
    '[\n  {\n    "name": "a" // why\n  },\n  {\n    "name": "b"\n  }\n]',
  );
});

it.each([
  ["[", RULE, 'settings:1:2: A "[" is never closed. Add the "]".'],
  ["[]", '{"name" 1}', "rule:1:9: A colon is missing before this. Add it."],
  ["[]", "", "There is no rule to add."],
  ["7", RULE, "The file contains neither settings nor rules."],
])("refuses to append to %j the text %j", (file, rule, message) => {
  expect(() => appendRule(file, rule)).toThrow(new SyntaxError(message));
});
