import { readdirSync, rmSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../../src/build/index.ts";
import { buildInput } from "../../src/testing/index.ts";
import { hookModule, project } from "../support/project.ts";

const call = JSON.stringify(buildInput("PreToolUse"));
const guard = `createHooks().on("PreToolUse", () => deny("No."))`;
const entry = "hook.mjs";
const start = (source = `export default ${guard};`, files = {}) => project({ [entry]: hookModule(source), ...files });
const reasonOf = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason;

test("hooks.json has one entry for each event and lane, with matchers and timeouts from the handlers", async () => {
  const { cwd, read } = start(`const none = () => {};
    export default createHooks()
      .on("PreToolUse", { tool: "Bash", timeoutMs: 1500, failClosed: true }, none)
      .on("PreToolUse", { tool: ["Read", "Bash"], timeoutMs: 2000, statusMessage: "Checking" }, none)
      .on("PostToolUse", { tool: /^mcp__/ }, none)
      .on("PostToolUse", { tool: "Edit" }, none)
      .on("PostToolUse", { background: true }, none)
      .on("Stop", { wake: { message: "Review:", summary: "Reviewed" } }, none)
      .on("FileChanged", { matcher: [".env", ".envrc"] }, none);`);
  const { manifest } = await build({ root: cwd, entry, target: "plugin" });
  const hooks = (lane, fields) => [
    { type: "command", command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/dist/hooks.mjs", lane], ...fields },
  ];
  const waking = { timeout: 605, asyncRewake: true, rewakeMessage: "Review:", rewakeSummary: "Reviewed" };
  expect(manifest).toEqual({
    PreToolUse: [
      {
        matcher: "Bash|Read",
        hooks: hooks("--lane=wait", { timeout: 9, statusMessage: "Checking", onFailure: "block" }),
      },
    ],
    PostToolUse: [
      { matcher: "^Edit$|(?:^mcp__)", hooks: hooks("--lane=wait", { timeout: 125 }) },
      { hooks: hooks("--lane=background", { timeout: 605, async: true }) },
    ],
    Stop: [{ hooks: hooks(expect.stringMatching(/^--lane=wake-\w+$/), waking) }],
    FileChanged: [{ matcher: ".env|.envrc", hooks: hooks("--lane=wait", { timeout: 65 }) }],
  });
  expect(JSON.parse(read("hooks/hooks.json")).hooks).toEqual(manifest);
});

test.each([
  ["a default export", `export default ${guard};`],
  ["a call of serve", `await serve(${guard});`],
  ["both", `const hooks = ${guard}; export default hooks; await serve(hooks);`],
  ["the rest of /node", `import { nodeFiles } from "@reflexkit/hook-sdk/node"; export default nodeFiles && ${guard};`],
  ["a line printed on loading", `console.log("loading"); export default ${guard};`],
  ["CommonJS that requires Node's modules", `import "./old.cjs"; export default ${guard};`],
])("an entry with %s becomes one file that needs no node_modules", async (_, source) => {
  const { cwd, node } = start(source, { "old.cjs": 'require("node:os").platform();' });
  const { script } = await build({ root: cwd, entry });
  rmSync(join(cwd, "node_modules"), { recursive: true });
  expect(readdirSync(join(cwd, ".claude/hooks"))).toEqual(["hooks.mjs"]);
  expect(reasonOf(node([script], call))).toBe("No.");
});

test("the compiled code is cached privately, and a cache that is damaged or cannot be written changes nothing", async () => {
  const { cwd, home, node, write } = start();
  const { script } = await build({ root: cwd, entry });
  const folder = join(home, ".cache/reflexkit");
  expect(reasonOf(node([script], call))).toBe("No.");
  const [name, ...others] = readdirSync(folder);
  const { mode, size, ino } = statSync(join(folder, name));
  expect([mode & 0o777, others]).toEqual([0o600, []]);
  expect(reasonOf(node([script], call))).toBe("No.");
  expect(statSync(join(folder, name)).ino).toBe(ino);

  truncateSync(join(folder, name), Math.floor(size / 2));
  expect(reasonOf(node([script], call))).toBe("No.");
  expect(statSync(join(folder, name)).size).toBeGreaterThan(size / 2);

  write({ file: "" });
  for (const XDG_CACHE_HOME of [join(cwd, "file"), "relative"]) {
    expect(reasonOf(node([script], call, { XDG_CACHE_HOME }))).toBe("No.");
  }
  expect(readdirSync(cwd)).not.toContain("relative");
});

test("a bundle runs on a Node from before process.getBuiltinModule", async () => {
  const { cwd, node } = start(undefined, { "old.cjs": "delete process.getBuiltinModule;" });
  const { script } = await build({ root: cwd, entry });
  expect(reasonOf(node(["--require", "./old.cjs", script], call))).toBe("No.");
});

test("the output is the same from any folder, and holds no path of it", async () => {
  const [one, other] = [start(), start()];
  for (const { cwd } of [one, other]) await build({ root: cwd, entry, target: "plugin" });
  expect(one.read("dist/hooks.mjs")).toBe(other.read("dist/hooks.mjs"));
  expect(one.read("dist/hooks.mjs") + one.read("hooks/hooks.json")).not.toContain(one.root);
});

test("with splitting, lazy code stays out of other events' processes, and old chunks go", async () => {
  const lazy = (word) => ({ "lazy.mjs": `export const run = () => "${word}";` });
  const { cwd, node, read, write } = start(
    `export default ${guard}.on("Stop", async () => tellUser((await import("./lazy.mjs")).run()));`,
    { ...lazy("first"), "dist/chunks/mine.mjs": "", "cli.mjs": 'console.log("a tool");' },
  );
  const options = { root: cwd, entry, target: "plugin", splitting: true, esbuild: { entryPoints: { cli: "cli.mjs" } } };
  await build(options);
  write(lazy("walrus"));
  const { metafile } = await build(options);

  const chunks = readdirSync(join(cwd, "dist/chunks")).filter((name) => /^(lazy|mine)/.test(name));
  expect(chunks).toEqual([expect.stringMatching(/^lazy-/), "mine.mjs"]);
  expect(read("dist/hooks.mjs")).not.toContain("walrus");
  expect(Object.keys(metafile.inputs)).toContain("lazy.mjs");
  expect(node(["dist/cli.mjs"]).stdout).toBe("a tool\n");
  expect(node(["dist/hooks.mjs"], JSON.stringify(buildInput("Stop"))).stdout).toBe('{"systemMessage":"walrus"}\n');
  rmSync(join(cwd, "dist/chunks", chunks[0]));
  expect(reasonOf(node(["dist/hooks.mjs"], call))).toBe("No.");
});

test("building again replaces only its own hooks in the settings, and keeps their indentation", async () => {
  const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "./lint.sh" }] };
  const settings = { model: "opus", hooks: { PreToolUse: [theirs] } };
  const { cwd, read, write } = start(undefined, {
    ".claude/settings.json": `\uFEFF${JSON.stringify(settings, null, "\t")}`,
  });
  await build({ root: cwd, entry });
  write({ [entry]: hookModule(`export default createHooks().on("Stop", () => {});`) });
  const { manifest } = await build({ root: cwd, entry });
  const expected = { model: "opus", hooks: { PreToolUse: [theirs], Stop: manifest.Stop } };
  expect(read(".claude/settings.json")).toBe(`${JSON.stringify(expected, null, "\t")}\n`);
});

test.each([
  ["project", ".claude/settings.json", '{ "model": ', "is left as it is, because it cannot be read"],
  ["project", ".claude/settings.json", '{ "hooks": [] }', "should map events to lists"],
  ["plugin", "hooks/hooks.json", '{ "hooks": {} }', "was not made by this build"],
])("a %s's %s with %s is never overwritten", async (target, path, content, message) => {
  const { cwd, read } = start(undefined, { [path]: content });
  await expect(build({ root: cwd, entry, target })).rejects.toThrow(message);
  expect(read(path)).toBe(content);
});

test.each([
  ["export const hooks = createHooks();", "hook.mjs serves no handler"],
  ["export default {};", "serve() takes what createHooks() returns"],
  ['throw new Error("no config");', "no config"],
  ['import "./missing.mjs";', 'Could not resolve "./missing.mjs"'],
  [`await serve(${guard}); await serve(createHooks());`, "Join them with mount()"],
])("the entry `%s` is refused, and the hooks that were built before stay in force", async (source, message) => {
  const { cwd, node, write } = start();
  const { script } = await build({ root: cwd, entry });
  write({ [entry]: hookModule(source) });
  await expect(build({ root: cwd, entry })).rejects.toThrow(message);
  expect(node([script], call)).toMatchObject({ status: 0, stdout: expect.stringContaining('"deny"') });
});

test("a plugin's compile cache starts afresh after a week, so that updates do not pile up in it", async () => {
  const { cwd, node, write, exists } = start();
  const { script } = await build({ root: cwd, entry, target: "plugin", compileCache: true });
  const keeps = (days) => {
    const then = new Date(Date.now() - days * 86_400_000);
    write({ "data/compile-cache/earlier-version": "" });
    utimesSync(join(cwd, "data/compile-cache"), then, then);
    expect(reasonOf(node([script], call, { CLAUDE_PLUGIN_DATA: join(cwd, "data") }))).toBe("No.");
    return exists("data/compile-cache/earlier-version");
  };
  expect([keeps(6), keeps(8)]).toEqual([true, false]);
});
