import { expect, test } from "vitest";
import { asksToReflect } from "../src/reflect/trigger.ts";

test.each([
  "reflect",
  "REFLECT",
  "Reflect.",
  "reflect!",
  "fix the bug, then reflect",
  "fix the bug reflect",
  "Add the endpoint and reflect on your work",
  "Implement it.\n\nReflect\nThe tests are in test/.",
  "Implement it.\r\nreflect\r\n",
  "- add tests\n- reflect",
  "Please reflect carefully before you answer",
  "reflect deeply",
  "Reflect: did you miss anything?",
  "do the migration (and reflect)",
  "**reflect** when done",
  "I want you to reflect",
  "You should reflect afterwards",
  "can you reflect?",
  "take a moment to reflect",
  "don't forget to reflect",
  "let's reflect",
  "please do reflect",
  "self-reflect at the end",
  "use the last step to reflect on what went wrong",
  "reflect a bit on the design",
  "reflect whether that was right",
  "update the README to reflect the new API, then reflect",
  "replace `Reflect.get`, then reflect",
  "/home/dev/app/a.ts is broken. Fix it and reflect",
  "修好它然后reflect一下",
  "done? reflect 🙏",
  "fix it...reflect",
  "fix it - reflect",
  "then _reflect_",
  "reflect against the spec",
  "refactor, then reflect using the checklist",
  "make the change and reflect on it",
  "after that reflect",
])("%j asks for a reflection", (prompt) => {
  expect(asksToReflect(prompt, "reflect")).toBe(true);
});

test.each([
  "",
  "add a reflection helper",
  "this reflects badly",
  "it reflected the input",
  "/reflex:reflect",
  "/sk:hello reflect",
  "then run /reflex:reflect",
  "use Reflect.get here",
  "install reflect-metadata",
  "pass --reflect to it",
  "call reflect() twice",
  "rename do_reflect",
  "open src/reflect/index.ts",
  "open reflect.ts",
  "see https://example.test/reflect",
  "what does `reflect` do?",
  "why does this fail?\n```go\nimport x\nreflect\n```",
  'rename "reflect" to "mirror"',
  "update the README to reflect the new API",
  "update the README to reflect\nthe new API",
  "Update docs to reflect what you changed",
  "Reflect the change in the docs",
  "rename it and reflect that in the changelog",
  "rename it and reflect `newName` in the docs",
  "make the tests reflect reality",
  "the docs should accurately reflect current behaviour",
  "you should reflect these changes in the docs",
  "my edits don't reflect in the UI",
  "the total should reflect on the dashboard",
  "what should the docs reflect the most?",
  "use Go's reflect for this",
  "avoid the Reflect API",
  "import reflect",
  "replace reflect with generics",
  "@property({ reflect: true })",
  "set reflect = true",
  "panic: reflect: call of reflect.Value.Type on zero Value",
  "make the change reflect in the UI",
  "make it reflect on the dashboard",
  "list the updates that reflect in the database",
  "fix it, no need to reflect",
  "do not reflect this time",
])("%j does not", (prompt) => {
  expect(asksToReflect(prompt, "reflect")).toBe(false);
});

test("a word of the user's choice is matched as text, in any letter case, and replaces the default", () => {
  expect(asksToReflect("Double-Check the result", "double-check")).toBe(true);
  expect(asksToReflect("go c++? now", "c++?")).toBe(true);
  expect(asksToReflect("go cc now", "c++?")).toBe(false);
  expect(asksToReflect("now reflect", "ponder")).toBe(false);
  expect(asksToReflect("pondering", "ponder")).toBe(false);
});
