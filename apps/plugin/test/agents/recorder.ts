// Hooks that append each raw input of a tool call to a file beside the sandbox's home.
import { appendFileSync } from "node:fs";
import { createHooks } from "@reflexkit/hook-sdk";

const record = (_input, { rawInput, env }) =>
  appendFileSync(`${env.HOME}/../inputs.jsonl`, `${JSON.stringify(rawInput)}\n`);

export default createHooks().on("PreToolUse", record).on("PostToolUse", record).on("PostToolUseFailure", record);
