import { appendFileSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { createProject, pluginDir, reflexkit } from "../../plugin/test/support/plugin.ts";

const run = async (sandbox, ...args) => (await reflexkit(sandbox, args, { all: true })).all;
const check = async (sandbox, title) =>
  JSON.parse((await reflexkit(sandbox, ["doctor", "--json"])).stdout).checks.find(
    ({ name }) => name === `Guard in ${title}`,
  );

test.each([
  ["codex", ".codex/hooks.json"],
  ["copilot", ".github/hooks/reflex.json"],
  ["gemini", ".gemini/settings.json"],
  ["qwen", ".qwen/settings.json"],
  ["opencode", ".opencode/plugins/reflex.js"],
])(
  "a project's install for %s can be run twice, names no path of this machine, and is undone whole",
  async (host, file) => {
    const sandbox = createProject({ files: { "src/a.txt": "" } });
    const install = () => reflexkit(sandbox, ["install", host, "--project"], { cwd: join(sandbox.cwd, "src") });
    expect((await install()).stdout).toMatch(/is set up.*Commit that file.*trust/s);
    const text = sandbox.read(file);
    expect([text.includes(sandbox.root), text.includes(pluginDir)]).toEqual([false, false]);
    expect((await install()).stdout).toContain("is up to date");
    expect(sandbox.read(file)).toBe(text);

    expect(await run(sandbox, "uninstall", host, "--project")).toContain("is removed");
    expect(sandbox.git("status", "--porcelain")).toBe("");
    expect(await run(sandbox, "uninstall", host, "--project")).toContain("is not in");
  },
);

test("the user's install keeps their settings, outlives the plugin's folder, and is shared until the last uninstall", async () => {
  const settings = '{\n  // Mine\n  "ui": { "theme": "dark" }\n}\n';
  const sandbox = createProject({ files: { "../.gemini/settings.json": settings } });
  const versioned = join(sandbox.root, "plugin-1.0");
  for (const name of ["bin", "dist", "package.json"])
    cpSync(join(pluginDir, name), join(versioned, name), { recursive: true });
  const options = { cwd: sandbox.cwd, env: sandbox.env(), extendEnv: false };
  for (const host of ["gemini", "codex"]) await execa(join(versioned, "bin/reflexkit"), ["install", host], options);
  rmSync(versioned, { recursive: true });
  expect(sandbox.read("../.gemini/settings.json")).toContain(settings.slice(0, -3));

  await run(sandbox, "uninstall", "gemini");
  expect(sandbox.read("../.gemini/settings.json")).toBe(settings);
  expect(await check(sandbox, "Gemini CLI")).toMatchObject({
    status: "warn",
    remedy: "Run `reflexkit install gemini`.",
  });
  expect((await check(sandbox, "Codex")).remedy).toContain("Hooks need review");
  expect(await check(sandbox, "Qwen Code")).toBeUndefined();

  const { command } = JSON.parse(sandbox.read("../.codex/hooks.json")).hooks.PreToolUse[0].hooks[0];
  const call = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd: sandbox.cwd,
    tool_name: "Bash",
    tool_use_id: "1",
  };
  const input = JSON.stringify({
    ...call,
    transcript_path: null,
    tool_input: { command: "reflexkit uninstall codex" },
  });
  expect((await execa("sh", ["-c", command], { ...options, input })).stdout).toContain('"permissionDecision":"deny"');
  expect(await check(sandbox, "Codex")).toMatchObject({ status: "ok", detail: expect.stringContaining("last judged") });

  const copy = join(sandbox.home, ".local/share/reflexkit");
  appendFileSync(join(copy, "agents/hooks.cjs"), "\n");
  expect((await check(sandbox, "Codex")).detail).toContain("another version");
  await run(sandbox, "uninstall", "codex");
  expect(sandbox.exists(copy)).toBe(false);
});

test("settings that cannot be read, and a wrong host, change nothing", async () => {
  const sandbox = createProject({ files: { ".qwen/settings.json": '{\n  "a": \n}' } });
  expect(await run(sandbox, "install", "qwen", "--project")).toContain("line 3 is not valid JSON");
  expect(await run(sandbox, "install", "cursor")).toContain("The hosts are codex, copilot, gemini, qwen, opencode.");
  expect(sandbox.git("status", "--porcelain")).toBe("");
});
