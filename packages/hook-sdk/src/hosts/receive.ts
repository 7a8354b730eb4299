import type { Host } from "../context.ts";
import type { Outcome } from "../outcome.ts";
import type { CommandOutput } from "../protocol/command.ts";
import { isObject } from "../values.ts";
import { claude } from "./claude.ts";

/** One event as a host sent it, with the means to answer that host. */
export interface Received {
  /** What to pass to `hooks.handle`, as its input and as part of its `host`. */
  input: unknown;
  host: Partial<Host>;
  /** Gives the outcome as the host can carry it out, and its encoding. */
  answer(outcome: Outcome, lane?: string): { outcome: Outcome; output: CommandOutput };
}

/** Decodes a parsed input with the adapter of the host that has this name, which by default is Claude Code. */
export function receive(raw: unknown, env: Host["env"], _name?: string): Received {
  const adapter = claude;
  const fields = isObject(raw) ? raw : {};
  const { input, can, projectDir } = adapter.decode(fields, env);
  return {
    input,
    host: { hostName: adapter.name, can, rawInput: raw, projectDir },
    answer: (outcome, lane = "wait") => ({ outcome, output: adapter.encode(outcome, fields, lane) }),
  };
}
