import type { Host } from "./context.ts";
import type { Hooks } from "./hooks.ts";
import { nodeHost } from "./node/host.ts";
import { toEntries } from "./protocol/entries.ts";
import type { EventName } from "./protocol/inputs.ts";
import { type HookOutput, paragraphs, toHookOutput } from "./protocol/output.ts";

/** Fits the `hooks` option of the Claude Agent SDK's `query`. */
export type AgentHooks = Partial<Record<EventName, CallbackMatcher[]>>;

interface CallbackMatcher {
  matcher?: string;
  timeout: number;
  onFailure?: "block";
  hooks: Callback[];
}

type Callback = (
  input: unknown,
  toolUseId?: string,
  options?: { signal: AbortSignal },
) => Promise<Omit<HookOutput, "hookSpecificOutput">>;

/**
 * The same hooks, as callbacks for the Claude Agent SDK. A callback cannot answer later, so background handlers are
 * waited for. Give `projectDir` if the query's `cwd` is not this process's.
 */
export function toAgentHooks(hooks: Hooks, host: Partial<Host> = {}): AgentHooks {
  const callback: Callback = async (input, _toolUseId, options) => {
    const outcome = await hooks.handle(input, {
      host: { ...nodeHost(input), projectDir: process.cwd(), ...host },
      signal: options?.signal,
    });
    const output = toHookOutput(outcome);
    // From a callback, this is the field that the host gives to the summariser.
    const instructions = outcome.event === "PreCompact" && paragraphs(...outcome.context);
    return instructions ? { ...output, systemMessage: instructions } : output;
  };
  const entries = toEntries(hooks.routes.map((route) => ({ ...route, lane: "wait", if: undefined })));
  return Object.fromEntries(
    entries.map(({ event, matcher, timeout, failClosed }) => [
      event,
      [{ matcher, timeout, ...(failClosed && { onFailure: "block" }), hooks: [callback] }],
    ]),
  );
}
