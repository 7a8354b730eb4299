import { expect, test } from "vitest";
import { createHooks, replaceOutput, resultOf, toHookOutput } from "../src/index.ts";
import { buildToolInput } from "../src/testing/inputs.ts";

const after = (tool, tool_response) => buildToolInput("PostToolUse", tool, {}, { tool_response });
const bash = (fields) => after("Bash", { stdout: "out", stderr: "err", interrupted: false, ...fields });
const image = { type: "image", source: { data: "aGk=" } };

test.each([
  [bash(), "out\nerr", true],
  [bash({ interrupted: true }), "out\nerr", false],
  [bash({ returnCodeInterpretation: "No matches found" }), "out\nerr", false],
  [bash({ backgroundTaskId: "b1" }), "out\nerr", undefined],
  [buildToolInput("PostToolUseFailure", "Bash"), "Exit code 1", false],
  [after("Read", { type: "text", file: { filePath: "a", content: "hi" } }), "hi", true],
  [after("Glob", { filenames: ["a", "b"], numFiles: 2 }), "a\nb", true],
  [after("mcp__notes__get", [{ type: "text", text: "note" }, image]), "note", true],
])("resultOf reads call %#", (input, text, succeeded) => {
  expect(resultOf(input)).toMatchObject({ text, succeeded });
});

async function replaced(input, ...changes) {
  const hooks = createHooks();
  for (const change of changes) hooks.on("PostToolUse", () => replaceOutput(change));
  return toHookOutput(await hooks.handle(input)).hookSpecificOutput?.updatedToolOutput;
}

test("replacements keep the response's shape, and each works on the one before", async () => {
  const upper = (text) => text.toUpperCase();
  expect(await replaced(bash(), upper)).toEqual({ stdout: "OUT", stderr: "ERR", interrupted: false });
  expect(await replaced(bash(), "gone", upper)).toEqual({ stdout: "GONE", stderr: "", interrupted: false });
  expect(await replaced(after("mcp__a__b", [image, { type: "text", text: "x" }]), upper)).toEqual([
    image,
    { type: "text", text: "X" },
  ]);
});

test("a function that changes nothing gives no answer", async () => {
  expect(await replaced(bash(), (text) => text)).toBeUndefined();
});
