import { expect, test } from "vitest";
import { toolInputOf, wasRewritten } from "../../src/mod/tool-input.ts";

test.each([
  [" ./a/../b.txt ", "/app", "/app/b.txt"],
  ["~/a//b/", "/app", "/home/$&/a/b"],
  ["~other/a", "/app", "/app/~other/a"],
  ["/../../a", "/app", "/a"],
  ["a\\b", "/app", "/app/a\\b"],
  ["\\a", "/app", "/app/\\a"],
  ["C:/a", "/app", "/app/C:/a"],
  ["src/../a.txt", "C:\\app", "C:\\app\\a.txt"],
  ["D:/a\\b", "C:\\app", "D:\\a\\b"],
  ["\\\\server\\share\\a", "C:\\app", "\\\\server\\share\\a"],
])("the path %j in %j is %j", (file_path, cwd, expected) => {
  const event = { tool: "Read", tool_use_id: "1", agentId: "2", file_path };
  expect(toolInputOf(event, cwd, "/home/$&")).toEqual({ file_path: expected });
});

test("other tools keep their paths as written", () => {
  expect(toolInputOf({ tool: "Grep", tool_use_id: "1", path: "../a" }, "/app", "/home")).toEqual({ path: "../a" });
});

test.each([
  [{ command: "a" }, { command: "a" }, false],
  [{ limit: "5", all: "true" }, { limit: 5, all: true, timeout: 1000 }, false],
  [{ command: "a" }, { command: "b" }, true],
  [{ pattern: "a" }, { pattern: "a", path: ".env" }, true],
  [{ list: ["a"] }, { list: ["a", "b"] }, true],
  [{ text: "a", tool: "an MCP tool's own argument" }, { text: "a" }, false],
])("%j arriving as %j is a rewrite: %j", (judged, final, expected) => {
  expect(wasRewritten(judged, final)).toBe(expected);
});
