import { type HostName, hostNames } from "../context.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { qwen } from "./qwen.ts";

/** The hosts other than Claude Code, whose protocol is the common one and needs no adapter. */
export const adapters = { codex, copilot, gemini, qwen, opencode };

export function toHostName(name: string): HostName {
  const found = hostNames.find((one) => one === name);
  if (!found) throw new Error(`There is no host "${name}". The hosts are ${hostNames.join(", ")}.`);
  return found;
}
