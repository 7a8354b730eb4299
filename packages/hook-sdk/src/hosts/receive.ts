import { claudeCapabilities, type Host } from "../context.ts";
import type { Outcome } from "../outcome.ts";
import { type CommandOutput, toCommandOutput } from "../protocol/command.ts";
import { type Fields, isObject } from "../values.ts";
import type { Adapter } from "./adapter.ts";
import { capabilitiesOf, fit, toReply } from "./fit.ts";
import { adapters, toHostName } from "./index.ts";

/** One event as a host sent it, with the means to answer that host. */
export interface Received<Output = CommandOutput> {
  /** What to pass to `hooks.handle`, as its input and as part of its `host`. */
  input: unknown;
  host: Partial<Host>;
  /** Gives the outcome as the host can carry it out, and its encoding. */
  answer(outcome: Outcome, lane?: string): { outcome: Outcome; output: Output };
}

/** Decodes the parsed input of a command for the host of this name, or else for the host that it seems to be from. */
export function receive(raw: unknown, env: Host["env"], name?: string): Received {
  const fields = isObject(raw) ? raw : {};
  const hostName = name === undefined ? guessHost(fields, env) : toHostName(name);
  if (hostName === "opencode") throw new Error("OpenCode runs no commands as hooks. Use toOpenCodePlugin().");
  if (hostName !== "claude") return receiveWith(adapters[hostName], fields, env);
  return {
    input: raw,
    host: { can: claudeCapabilities(fields.hook_event_name), projectDir: env.CLAUDE_PROJECT_DIR },
    answer: (outcome, lane) => ({ outcome, output: toCommandOutput(outcome, lane) }),
  };
}

export function receiveWith<Output>(adapter: Adapter<Output>, raw: Fields, env: Host["env"]): Received<Output> {
  const event = adapter.decode(raw, env);
  const { input, projectDir, toHostInput, hasSeen = async () => true } = event;
  const can = { ...capabilitiesOf(adapter, input), rewriteInput: Boolean(toHostInput), ...event.can };
  return {
    input,
    host: { hostName: adapter.name, can, rawInput: raw, projectDir, hasSeen },
    answer(given) {
      const outcome = fit(given, adapter, can);
      return { outcome, output: adapter.encode(toReply(outcome, event), raw) };
    },
  };
}

/** Three hosts also run hooks that were registered for Claude Code. A variable alone may be inherited from any of them. */
function guessHost(raw: Fields, env: Host["env"]) {
  if (raw.session_id === undefined || raw.session_id === env.CLAUDE_CODE_SESSION_ID) return "claude";
  if (raw.session_id === env.QWEN_CODE_SESSION_ID) return "qwen";
  if (env.COPILOT_CLI && "timestamp" in raw) return "copilot";
  return "turn_id" in raw && raw.hook_event_name !== "MessageDisplay" ? "codex" : "claude";
}
