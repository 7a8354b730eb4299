import { PassThrough } from "node:stream";
import { type CodexResult, callProgram, type Job, type TurnOptions, type TurnOutcome } from "../call.ts";
import { MAX_RETRY_WAIT_MS } from "../failures.ts";
import { findClaude } from "../locate.ts";
import { spawnProgram } from "../process.ts";
import { SERVER_NAME } from "../tools/server.ts";
import { type ClaudeEvent, readClaudeEvent } from "./events.ts";
import { CLAUDE_REMEDIES, classifyClaude } from "./failures.ts";
import { claudeArguments, claudeEnvironment } from "./switches.ts";

const TOOL_PREFIX = `mcp__${SERVER_NAME}__`;

/** Runs one private turn of `claude -p`, with the options, result and failures of `runCodex`. */
export function runClaude<Value = string>(options: TurnOptions<Value>): Promise<CodexResult<Value>> {
  const program = { name: "Claude Code", path: findClaude(options), remedies: CLAUDE_REMEDIES };
  return callProgram({ ...program, takeTurn: (job) => takeTurn(options, job) }, options);
}

async function takeTurn(options: Omit<TurnOptions, "schema">, job: Job): Promise<TurnOutcome> {
  const { path, folder, server } = job;
  const input = new PassThrough();
  const send = (message: object) => input.writable && input.write(`${JSON.stringify(message)}\n`);
  const finished = new AbortController();
  let outcome: TurnOutcome | undefined;
  let errorCode = "";
  // A reply in prose makes Claude Code ask once more for the schema, so the reply is all that followed the last tool.
  const prose = new Set<string>();

  async function onEvent(event: ClaudeEvent): Promise<void> {
    if (event.type === "control_request") {
      // Claude Code waits for an answer even to a notification.
      const answer = (await server?.answer(event.request.message)) ?? { jsonrpc: "2.0", id: 0, result: {} };
      const { request_id, request } = event;
      const response =
        request.subtype === "mcp_message"
          ? { subtype: "success", request_id, response: { mcp_response: answer } }
          : { subtype: "error", request_id, error: "Not supported" };
      send({ type: "control_response", response });
    } else if (event.type === "assistant") {
      errorCode = event.error;
      for (const { type, text } of event.message.content) {
        if (type === "tool_use") prose.clear();
        else if (text) prose.add(text);
      }
    } else if (event.type === "system" && event.subtype === "init") {
      const missing = options.tools?.find(({ name }) => !event.tools.includes(TOOL_PREFIX + name));
      if (missing) server?.fail(`Claude Code did not offer the tool ${missing.name}. Its settings may deny MCP tools.`);
    } else if (event.type === "system") {
      prose.clear();
      const { error, retry_delay_ms: retryAfterMs } = event;
      if (retryAfterMs <= MAX_RETRY_WAIT_MS) return;
      const message = `The provider asks to wait ${Math.ceil(retryAfterMs / 1000)} s.`;
      outcome ??= { ...classifyClaude(message, [error]), retryAfterMs };
      finished.abort();
    } else {
      const refused = event.permission_denials.find(({ tool_name }) => tool_name.startsWith(TOOL_PREFIX));
      if (refused) server?.fail(`Claude Code's permissions refused ${refused.tool_name}.`);
      outcome ??= outcomeOf(event, errorCode, [...prose].join("\n\n"));
      input.end();
    }
  }

  // Claude Code takes a leading slash for a command, even when commands are off.
  send({ type: "user", message: { role: "user", content: options.prompt.replace(/^(?=\s*\/)/, "Message:\n") } });
  const env = claudeEnvironment(options.env ?? process.env);
  const signal = AbortSignal.any([job.signal, finished.signal]);
  const exit = await spawnProgram({ path, env, folder, signal }, await claudeArguments(options, job), {
    input,
    onLine(line) {
      const event = readClaudeEvent(line);
      if (event) void onEvent(event);
    },
  });
  return outcome ?? classifyClaude(exit.stderr.trim() || `Claude Code ended with ${exit.status} before it finished.`);
}

function outcomeOf(result: ClaudeEvent & { type: "result" }, errorCode: string, prose: string): TurnOutcome {
  const { structured_output: value, usage, subtype } = result;
  if (result.is_error || subtype !== "success") {
    const message = result.result || result.errors.join(" ") || `Claude Code stopped with ${subtype}.`;
    return classifyClaude(message, [errorCode, result.api_error, result.terminal_reason, subtype]);
  }
  const cachedInputTokens = usage.cache_read_input_tokens ?? 0;
  return {
    text: value === undefined ? prose : JSON.stringify(value),
    usage: {
      inputTokens: (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + cachedInputTokens,
      cachedInputTokens,
      outputTokens: usage.output_tokens ?? 0,
      reasoningTokens: 0,
    },
  };
}
