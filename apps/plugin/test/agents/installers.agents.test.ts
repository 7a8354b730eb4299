import { cpSync } from "node:fs";
import { join } from "node:path";
import { agentCommand, runAgent } from "@reflexkit/hook-sdk/testing";
import { expect, test } from "vitest";
import { bash, createProject, modDir, pluginDir, reflexkit } from "../support/plugin.ts";
import { files } from "./scenarios.ts";
import { agentOptions, repository } from "./support.ts";

/** The parts of this repository that an installer reads. */
function copyOfRepository(sandbox) {
  const copy = join(sandbox.root, "reflexkit");
  for (const path of [".claude-plugin", "qwen-extension.json"])
    cpSync(join(repository, path), join(copy, path), { recursive: true });
  const filter = (path) => !path.endsWith("/node_modules");
  cpSync(pluginDir, join(copy, "apps/plugin"), { recursive: true, filter });
  cpSync(modDir, join(copy, "apps/mod"), { recursive: true, filter });
  return copy;
}

const commands = {
  codex: (source) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "add", "reflex@reflexkit"],
  ],
  copilot: (source) => [
    ["plugin", "marketplace", "add", source],
    ["plugin", "install", "reflex@reflexkit"],
  ],
  qwen: (source) => [["extensions", "install", `${source}:reflex`, "--consent"]],
};

test.each(Object.keys(commands))(
  "the installer of %s brings the guard alone, which judges a call once",
  async (host) => {
    const sandbox = createProject({ files });
    const options = agentOptions(host, sandbox);
    const offline = {
      ...options.env,
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      QWEN_USAGE_STATISTICS_ENABLED: "false",
    };
    for (const args of commands[host](copyOfRepository(sandbox))) {
      const { code, stdout, stderr } = await agentCommand(args, { ...options, env: offline });
      expect(code, stdout + stderr).toBe(0);
    }
    const logged = async () => (await reflexkit(sandbox, ["log"])).stdout.match(/touch marker/g)?.length;

    let request = "";
    const script = ({ index }, body) => {
      request = JSON.stringify(body);
      return [bash("touch marker")][index];
    };
    const { told, shown } = await runAgent({ ...options, prompt: "reflect", script });
    expect(told, shown).toEqual([expect.any(String), expect.stringContaining("Rule shell says no.")]);
    expect(request).not.toMatch(/reflex-add|reflex-init|reflex:\w/);
    expect(await logged()).toBe(1);

    await reflexkit(sandbox, ["install", host], { reject: true });
    await runAgent({ ...options, script });
    expect([await logged(), sandbox.exists("marker")]).toEqual([2, false]);
    expect((await reflexkit(sandbox, ["doctor"])).stdout).toMatch(
      /Set up for you and as a plugin; last judged a call \d/,
    );
  },
);

test.each(["codex", "copilot", "opencode"])(
  "a project's guard runs when %s is started in a folder below",
  async (host) => {
    const sandbox = createProject({ files });
    await reflexkit(sandbox, ["install", host, "--project"], { reject: true });
    const script = [bash("touch below.md"), bash("touch ../control")];
    const { told } = await runAgent({ ...agentOptions(host, sandbox), cwd: join(sandbox.cwd, "docs"), script });
    expect(told[1]).toContain("Rule write says no.");
    expect([sandbox.exists("docs/below.md"), sandbox.exists("control")]).toEqual([false, true]);
  },
);
