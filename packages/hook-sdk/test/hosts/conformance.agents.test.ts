import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../../src/build/index.ts";
import { findAgent, runAgent } from "../../src/testing/index.ts";
import { bash, count, hookModule, packageDir, project } from "../support/project.ts";

const source = hookModule(`import { replaceOutput, resultOf } from "@reflexkit/hook-sdk";
const after = (input) => {
  const { text, succeeded } = resultOf(input);
  return [addContext(\`[\${text.trim().includes("plain") ? succeeded : "other"}]\`), replaceOutput((one) => one.replace("hidden", "shown"))];
};
await serve(createHooks()
  .on("SessionStart", ({ source }) => addContext("START " + source))
  .on("UserPromptSubmit", ({ prompt }) => (prompt === "forbidden" ? deny("Not that prompt.") : addContext("PROMPT " + prompt)))
  .on("PreToolUse", { tool: "Bash" }, ({ tool_input: { command } }, { hostName }) => [
    command === "touch denied" && deny("Denied in " + hostName),
    command === "touch asked" && ask("Sure?"),
    command === "touch before" && [rewriteInput({ command: "touch after" }), addContext("BEFORE")],
  ].flat())
  .on("PreToolUse", { tool: ["Write", "Edit"] }, ({ tool_input }) => tool_input.file_path.endsWith("/a.lock") && deny("Generated."))
  .on("PostToolUse", { tool: "Bash" }, after)
  .on("PostToolUseFailure", { tool: "Bash" }, after)
  .on("Stop", ({ stop_hook_active }) => !stop_hook_active && keepGoing("MORE")));`);

const agents = join(packageDir, "../../.agents");

async function withHooksFor(host, builtFor = host) {
  const sandbox = project({ "hook.mjs": source, "h.txt": "hidden" }, { git: true });
  await build({ root: sandbox.cwd, entry: "hook.mjs", host: builtFor });
  const env = host === "copilot" ? { XDG_CACHE_HOME: join(agents, "cache") } : {};
  return { sandbox, run: (options) => runAgent({ host, sandbox, binary: findAgent(host, agents), env, ...options }) };
}

test.each([
  ["claude", "claude"],
  ["codex", "codex"],
  ["copilot", "copilot"],
  ["copilot", "claude"],
  ["gemini", "gemini"],
  ["qwen", "qwen"],
  ["opencode", "opencode"],
])(
  "one set of handlers runs in %s, built for %s",
  async (host, builtFor) => {
    const { sandbox, run } = await withHooksFor(host, builtFor);
    const commands = ["touch denied", "touch asked", "touch before", "echo plain", "echo plain; exit 3", "cat h.txt"];
    const steps = [
      ...commands.map(bash),
      { tool: "Write", input: { file_path: join(sandbox.cwd, "a.lock"), content: "x" } },
    ];
    let conversation = "";
    const { told, shown } = await run({
      script({ index }, body) {
        conversation = JSON.stringify(body);
        return steps[index];
      },
    });

    const expected = ["PROMPT go", `Denied in ${host}`, "Sure?", "BEFORE", "[true]", "[false]", "shown", "Generated"];
    // `opencode run` ends with its first turn.
    if (host === "opencode") expect(shown).toContain("a hook wanted it to go on: MORE");
    else expected.push("MORE");
    expect(told, shown).toEqual(expected.map((text) => expect.stringContaining(text)));
    expect([
      count(conversation, "START startup"),
      count(conversation, "PROMPT "),
      count(conversation, "hidden\\n"),
    ]).toEqual([1, 1, 0]);
    expect(["denied", "asked", "before", "after", "a.lock"].filter(sandbox.exists)).toEqual(["after"]);

    if (host === builtFor) expect((await run({ prompt: "forbidden" })).told).toEqual([]);
  },
  400_000,
);
