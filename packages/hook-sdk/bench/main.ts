import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createHooks, deny } from "@reflexkit/hook-sdk";
import { buildToolInput, createSandbox } from "@reflexkit/hook-sdk/testing";
import { readTranscript, readTranscriptTail } from "@reflexkit/hook-sdk/transcript";
import { measure } from "../../../bench/measure.ts";
import { measureStart } from "./start.ts";

await measureStart(60);

function guards(count: number) {
  const hooks = createHooks();
  for (let index = 0; index < count; index++) {
    hooks.on("PreToolUse", { tool: "Write" }, ({ tool_input }) => tool_input.file_path === "/etc/hosts" && deny("No."));
  }
  return hooks;
}
const [few, many] = [guards(3), guards(30)];
const write = (size: number) => JSON.stringify(buildToolInput("PreToolUse", "Write", { content: "x".repeat(size) }));
const [usual, large, huge] = [write(1e3), write(1e6), write(1e7)];

await measure("hook-sdk: parse and handle one event", {
  "3 handlers": () => few.handle(JSON.parse(usual)),
  "30 handlers": () => many.handle(JSON.parse(usual)),
  "3 handlers, 1 MB input": () => few.handle(JSON.parse(large)),
  "3 handlers, 10 MB input": () => few.handle(JSON.parse(huge)),
});

const { cwd } = createSandbox({}, { git: false });

/** One call, its result and their bookkeeping, in about the proportions of a real session. */
const step = (id: string) =>
  [
    { type: "api-request-blob", message: { role: "user", content: "bookkeeping ".repeat(500) } },
    {
      type: "assistant",
      message: { content: [{ type: "tool_use", id, name: "Bash", input: { command: "npm test" } }] },
    },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content: "ok\n".repeat(900) }] } },
  ]
    .map((row) => `${JSON.stringify({ ...row, cwd })}\n`)
    .join("");

function transcript(megabytes: number): string {
  const path = join(cwd, `${megabytes}.jsonl`);
  const megabyte = Array.from({ length: 100 }, (_, index) => step(`toolu_${index}`)).join("");
  for (let written = 0; written < megabytes; written++) appendFileSync(path, megabyte);
  return path;
}
const [short, long] = [transcript(10), transcript(100)];

async function count(path: string): Promise<number> {
  let entries = 0;
  for await (const _ of readTranscript(path)) entries++;
  return entries;
}

await measure("hook-sdk: transcripts", {
  "tail of 10 MB": () => readTranscriptTail(short),
  "tail of 100 MB": () => readTranscriptTail(long),
  "all of 10 MB": () => count(short),
  "all of 100 MB": () => count(long),
});
