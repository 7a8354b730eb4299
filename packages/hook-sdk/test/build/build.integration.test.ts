import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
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
    {
      type: "command",
      command: expect.stringMatching(`^node "\\$\\{CLAUDE_PLUGIN_ROOT}/dist/hooks.mjs" ${lane}$`),
      ...fields,
    },
  ];
  const waking = { timeout: 605, asyncRewake: true, rewakeMessage: "Review:", rewakeSummary: "Reviewed" };
  expect(manifest).toEqual({
    PreToolUse: [
      {
        matcher: "Bash|Read",
        hooks: hooks("--lane=wait --fail-closed", { timeout: 9, statusMessage: "Checking", onFailure: "block" }),
      },
    ],
    PostToolUse: [
      { matcher: "^Edit$|(?:^mcp__)", hooks: hooks("--lane=wait", { timeout: 125 }) },
      { hooks: hooks("--lane=background", { timeout: 605, async: true }) },
    ],
    Stop: [{ hooks: hooks("--lane=wake-\\w+", waking) }],
    FileChanged: [{ matcher: ".env|.envrc", hooks: hooks("--lane=wait", { timeout: 65 }) }],
  });
  expect(JSON.parse(read("hooks/hooks.json")).hooks).toEqual(manifest);
});

test("a build with another cache option replaces the former one in the settings", async () => {
  const { cwd, read } = start();
  await build({ root: cwd, entry });
  const { manifest } = await build({ root: cwd, entry, compileCache: true });
  expect(manifest.PreToolUse[0].hooks[0].command).toContain("hooks.cjs");
  expect(JSON.parse(read(".claude/settings.json")).hooks).toEqual(manifest);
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

describe.each([undefined, true])("with compileCache %s", (compileCache) => {
  const lazy = `.on("Stop", async () => tellUser((await import("node:path")).basename(import.meta.url)))`;
  const stop = JSON.stringify(buildInput("Stop"));

  async function built() {
    const sandbox = start(`export default ${guard}${lazy};`, {
      "always.cjs": "Math.random = () => 0;",
      "never.cjs": "Math.random = () => 1;",
    });
    const rebuild = () => build({ root: sandbox.cwd, entry, compileCache });
    const { script } = await rebuild();
    const folder = join(sandbox.home, ".cache/reflexkit");
    const run = (input = call, env = {}, first = "never") => sandbox.node(["-r", `./${first}.cjs`, script], input, env);
    return { ...sandbox, script, folder, run, rebuild, cache: () => join(folder, readdirSync(folder)[0]) };
  }

  test("compiled code is kept privately, and grows by what later events compile", async () => {
    const { folder, script, run, cache } = await built();
    expect(reasonOf(run())).toBe("No.");
    const { mode, size, ino } = statSync(cache());
    expect([mode & 0o777, readdirSync(folder).length]).toEqual([0o600, 1]);
    expect(JSON.parse(run(stop).stdout)).toEqual({ systemMessage: basename(script) });
    expect(statSync(cache()).ino).toBe(ino);
    run(JSON.stringify({ ...buildInput("Stop"), cwd: 1 }), {}, "always");
    expect(statSync(cache()).size).toBeGreaterThan(size);
  });

  test("a cache that is cut, has one wrong byte or cannot be written changes nothing", async () => {
    const { cwd, run, cache, write } = await built();
    run();
    const whole = readFileSync(cache());
    const middle = whole.length >> 2;
    for (const damaged of [whole.subarray(0, whole.length >> 1), whole.with(middle, whole[middle] ^ 255)]) {
      writeFileSync(cache(), damaged);
      expect(reasonOf(run())).toBe("No.");
      expect(readFileSync(cache()).equals(damaged)).toBe(false);
    }
    write({ file: "" });
    for (const XDG_CACHE_HOME of [join(cwd, "file"), "relative"]) {
      expect(reasonOf(run(call, { XDG_CACHE_HOME }))).toBe("No.");
    }
    expect(readdirSync(cwd)).not.toContain("relative");
  });

  test("new code of the same length never runs as the old, and takes the old cache's place", async () => {
    const { folder, run, read, write, rebuild } = await built();
    run();
    write({ [entry]: read(entry).replace("No.", "Na.") });
    await rebuild();
    expect([reasonOf(run()), readdirSync(folder).length]).toEqual(["Na.", 1]);
  });

  test("text and patterns outside ASCII keep their meaning", async () => {
    const text = String.raw`String.raw${"`é\\…`"} + [/^[…😀]$/u.test("😀"), /^\…\\é$/.test("…\\é")]`;
    const { run, write, rebuild } = await built();
    write({ [entry]: hookModule(`export default createHooks().on("PreToolUse", () => deny(${text}));`) });
    await rebuild();
    expect(reasonOf(run())).toBe("é\\…true,true");
  });

  test("the bundle runs on a Node from before process.getBuiltinModule", async () => {
    const { script, run, write } = await built();
    write({ "old.cjs": "delete process.getBuiltinModule;" });
    expect(reasonOf(run(call, {}, "old"))).toBe("No.");
    expect(JSON.parse(run(stop, {}, "old").stdout)).toEqual({ systemMessage: basename(script) });
  });
});

test("the output is the same from any folder, and holds no path of it", async () => {
  const [one, other] = [start(), start()];
  for (const { cwd } of [one, other]) await build({ root: cwd, entry, target: "plugin" });
  expect(one.read("dist/hooks.mjs")).toBe(other.read("dist/hooks.mjs"));
  expect(one.read("dist/hooks.mjs") + one.read("hooks/hooks.json")).not.toContain(one.root);
});

test("code behind import() runs only for its own event, and more programs are bundled beside the hooks", async () => {
  const { cwd, node } = start(`export default ${guard}.on("Stop", async () => void (await import("./lazy.mjs")));`, {
    "lazy.mjs": 'console.error("loaded");',
    "cli.mjs": 'console.log("a tool");',
  });
  const esbuild = { entryPoints: { cli: "cli.mjs" } };
  const { metafile } = await build({ root: cwd, entry, target: "plugin", compileCache: true, esbuild });
  expect(Object.keys(metafile.inputs)).toEqual(expect.arrayContaining(["lazy.mjs", "cli.mjs"]));
  expect(node(["dist/cli.mjs"]).stdout).toBe("a tool\n");
  expect(node(["dist/hooks.cjs"], call).stderr).toBe("");
  expect(node(["dist/hooks.cjs"], JSON.stringify(buildInput("Stop"))).stderr).toBe("loaded\n");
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
  expect(read(".claude/settings.json")).toBe(`\uFEFF${JSON.stringify(expected, null, "\t")}`);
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

test.each([undefined, true])(
  "an entry that fails is reported without its code, with compileCache %s",
  async (compileCache) => {
    const { cwd } = start("export default createHooks().on('Stopp', () => {});");
    const { message } = await build({ root: cwd, entry, compileCache }).catch((error) => error);
    expect(message).toMatch(/^hook.mjs fails when it starts:\nTypeError: "Stopp" is not a hook event/);
    expect(message.length).toBeLessThan(1500);
  },
);

test("a package that is left out of the bundle is loaded from node_modules", async () => {
  const { cwd, node, read } = start(
    `import why from "large"; export default createHooks().on("PreToolUse", () => deny(why));`,
    {
      "node_modules/large/index.js": 'module.exports = "From the package.";',
    },
  );
  const { script } = await build({ root: cwd, entry, external: ["large"] });
  expect(read(script)).not.toContain("From the package.");
  expect(reasonOf(node([script], call))).toBe("From the package.");
  await expect(build({ root: cwd, entry, external: ["large"], compileCache: true })).rejects.toThrow("Drop one of");
});
