import { setTimeout as sleep } from "node:timers/promises";
import { buildInput, buildToolInput, simulate } from "@reflexkit/hook-sdk/testing";
import { expect } from "vitest";
import { createProject, guard, hostFor } from "../support.ts";

/** A session in a real repository. Calls are only judged; what one would write, the test writes. */
export function createSession(rules, { files = {}, hooks = guard, ...options } = {}) {
  const sandbox = createProject({ settings: { rules }, files: { "src/a.ts": "", ...files }, ...options });
  const send = async (input) => {
    const result = await simulate(hooks, { ...input, cwd: sandbox.cwd }, hostFor(sandbox));
    expect(result.faults).toEqual([]);
    return result;
  };
  // File times are a few milliseconds coarse, so each write is set apart from the events around it.
  const write = async (written) => {
    await sleep(15);
    sandbox.write(written);
    await sleep(15);
  };

  async function call(
    tool,
    input,
    { writes = undefined, during = undefined, fails = false, response = {}, ...fields } = {},
  ) {
    const id = { tool_use_id: crypto.randomUUID(), ...fields };
    const before = await send(buildToolInput("PreToolUse", tool, input, id));
    if (before.decision === "deny") return before;
    if (writes) await write(writes);
    await during?.();
    const after = buildToolInput(fails ? "PostToolUseFailure" : "PostToolUse", tool, input, id);
    await send({ ...after, tool_response: { ...after.tool_response, ...response } });
    return before;
  }

  return {
    sandbox,
    send,
    write,
    call,
    bash: (command, options?) => call("Bash", { command }, options),
    edit: (path, content = crypto.randomUUID(), fields = {}) =>
      call("Write", { file_path: `${sandbox.cwd}/${path}`, content }, { writes: { [path]: content }, ...fields }),
    prompt: (prompt = "Go.") => send(buildInput("UserPromptSubmit", { prompt })),
    stop: (fields = {}) => send(buildInput("Stop", fields)),
  };
}
