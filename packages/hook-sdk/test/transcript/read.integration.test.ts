import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startClaude } from "../../src/testing/index.ts";
import { readTranscript, readTranscriptTail } from "../../src/transcript/index.ts";
import { bash, project } from "../support/project.ts";
import { collect, result, said, toLines, toolUse } from "../support/transcript.ts";

function file(content) {
  return join(project({ "t.jsonl": content }).cwd, "t.jsonl");
}

test("a real session reads as prompts, replies and calls with their results, and nothing else", async () => {
  const sandbox = project({ "a.txt": "hi", ".claude/skills/greet/SKILL.md": "---\ndescription: Greets\n---\nSay hi." });
  const steps = [[{ text: "Looking." }, { tool: "Read", input: { file_path: "a.txt" } }], bash("exit 3"), "Seen."];
  const session = await startClaude({
    sandbox,
    script: async ({ index }) => {
      if (index === 1) session.post("and hurry");
      return steps[index];
    },
  });
  const { sessionId } = await session.send("look");
  await session.send("/compact");
  await session.send("/greet me");
  await session.close();

  const projects = join(sandbox.home, ".claude/projects");
  const path = join(projects, readdirSync(projects)[0], `${sessionId}.jsonl`);
  const entries = await collect(readTranscript(path));
  const texts = (kind) => entries.filter((entry) => entry.kind === kind).map(({ text }) => text);
  expect(entries.slice(0, 4)).toMatchObject([
    { kind: "user", text: "look", cwd: sandbox.cwd, timestamp: expect.stringMatching(/^\d{4}-.*Z$/) },
    { kind: "assistant", text: "Looking." },
    { kind: "tool", name: "Read", input: { file_path: "a.txt" }, result: "1\thi", isError: false },
    { kind: "tool", name: "Bash", input: { command: "exit 3" }, result: "Exit code 3", isError: true },
  ]);
  expect(texts("user")).toEqual(["look", "and hurry", "/compact", "/greet me"]);
  expect(await readTranscriptTail(path)).toEqual(entries);
});

test("what only travels under the user's role is left out", async () => {
  const rows = [
    said("<bash-stdout>KEY=secret</bash-stdout>"),
    said("<task-notification>\ndone</task-notification>"),
    { ...said("a skill's text"), isMeta: true },
    { ...said("a summary"), isCompactSummary: true },
    { ...said("a copy"), type: "api-request-blob" },
    result("a call that is not here", "KEY=secret"),
    said("[Request interrupted by user]"),
    said([{ type: "text", text: "[Request interrupted by user for tool use]" }]),
    said("mine"),
  ];
  expect(await collect(readTranscript(file(toLines(rows))))).toEqual([{ kind: "user", text: "mine" }]);
});

test("damaged and overlong lines are skipped; a BOM, CRLF and a missing last newline are fine", async () => {
  const [first, huge, last] = ["first", "x".repeat(9_000_000), "last"].map((text) => JSON.stringify(said(text)));
  const path = file(`\uFEFF${first}\r\n${last.slice(0, 30)}\nnull\n\0\0\n\n${huge}\n${last}`);
  expect((await collect(readTranscript(path))).map(({ text }) => text)).toEqual(["first", "last"]);
});

test("calls keep their order when results come out of order or never", async () => {
  const path = file(
    toLines([toolUse("a"), toolUse("b"), toolUse("c"), result("c", "C"), result("a", "A"), said("end")]),
  );
  const entries = await collect(readTranscript(path));
  expect(entries.map(({ id, result, text }) => text ?? `${id}:${result}`)).toEqual([
    "a:A",
    "b:undefined",
    "c:C",
    "end",
  ]);
});

test("a result that is written before its call joins that call", async () => {
  const path = file(toLines([result("a", "A"), said("between"), toolUse("a"), toolUse("b"), result("b", "B")]));
  expect((await readTranscriptTail(path)).map(({ result, text }) => text ?? result)).toEqual(["between", "A", "B"]);
});

test("the tail is the fewest whole entries that fill the budget, however much bookkeeping follows", async () => {
  const noise = { type: "api-request-blob", blob: "x".repeat(3_000_000) };
  const path = file(toLines([said("oldest"), said("older"), said("new"), noise]));
  const tail = async (maxChars) => (await readTranscriptTail(path, { maxChars })).map(({ text }) => text);
  expect(await tail(3)).toEqual(["new"]);
  expect(await tail(4)).toEqual(["older", "new"]);
  expect(await tail(Number.POSITIVE_INFINITY)).toEqual(["oldest", "older", "new"]);
  expect(await tail(0)).toEqual([]);
});

test("a transcript that is not written yet has an empty tail, but cannot be streamed", async () => {
  const path = `${file("")}.missing`;
  expect(await readTranscriptTail(path)).toEqual([]);
  await expect(collect(readTranscript(path))).rejects.toThrow("ENOENT");
});

test("300 MB are read in a heap of 48 MB, also behind a call that never ends", () => {
  const { cwd, node } = project({
    "t.jsonl": toLines([toolUse("lost")]),
    "read.mjs": `import { readTranscript, readTranscriptTail } from "@reflexkit/hook-sdk/transcript";
      let count = 0;
      for await (const _ of readTranscript("t.jsonl")) count++;
      console.log(count, (await readTranscriptTail("t.jsonl")).length);`,
  });
  const megabyte = toLines([toolUse("a"), result("a", "x".repeat(100_000))]).repeat(10);
  for (let written = 0; written < 300; written++) appendFileSync(join(cwd, "t.jsonl"), megabyte);
  expect(node(["--max-old-space-size=48", "read.mjs"])).toEqual({ status: 0, stdout: "3001 1\n", stderr: "" });
});
