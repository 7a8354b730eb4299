import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { buildToolInput, createSandbox, findClaude, runClaude } from "@reflexkit/hook-sdk/testing";
import { transform } from "esbuild";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { codeBlocks, libraries, read, root } from "./support/repository.ts";

const folder = mkdtempSync(join(tmpdir(), "packed-"));
const tarballs = join(folder, "tarballs");
const tool = (name, args) =>
  execa(name, args, { cwd: folder, preferLocal: true, localDir: root, all: true, reject: false });
const tarballOf = (name) =>
  join(
    tarballs,
    readdirSync(tarballs).find((file) => file.startsWith(`reflexkit-${name}-`)),
  );

const examples = codeBlocks("ts").map((block, index) => ({ ...block, name: `example-${index}` }));
const nodes = { 20: join(folder, "node_modules/node/bin/node"), 24: process.execPath };

beforeAll(async () => {
  mkdirSync(tarballs);
  await execa("pnpm", ["--recursive", "--filter=@reflexkit/*", "pack", "--pack-destination", tarballs], { cwd: root });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const { devDependencies } = JSON.parse(read("package.json"));
  const others = ["node@20", "zod@4", ...["@types/node", "esbuild"].map((name) => `${name}@${devDependencies[name]}`)];
  // The `node` package fetches its binary with an npm of its own, which reads this from the environment.
  const env = { npm_config_prefer_offline: "true" };
  await execa("npm", ["install", ...[...libraries, "plugin"].map(tarballOf), ...others], { cwd: folder, env });
  for (const { name, code } of examples) {
    writeFileSync(join(folder, `${name}.ts`), code);
    writeFileSync(join(folder, `${name}.js`), (await transform(code, { loader: "ts" })).code);
  }
}, 600_000);

afterAll(() => rmSync(folder, { recursive: true }));

test.each([...libraries, "plugin"])("publint passes on %s", async (name) => {
  const { exitCode, all } = await tool("publint", ["--strict", tarballOf(name)]);
  expect(exitCode, all).toBe(0);
});

test.each(libraries)("attw passes on %s", async (name) => {
  const { exitCode, all } = await tool("attw", [
    tarballOf(name),
    "--profile",
    name === "verdict-parser" ? "node16" : "esm-only",
  ]);
  expect(exitCode, all).toBe(0);
});

test("every library's README has an example, and all examples type-check, as do the packages' own types", async () => {
  expect(
    libraries.filter((name) => !examples.some(({ where }) => where.startsWith(`packages/${name}/README`))),
  ).toEqual([]);
  const compilerOptions = { strict: true, noEmit: true, target: "ES2023", module: "NodeNext", types: ["node"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*.ts"] }));
  const { all } = await tool("tsc", []);
  expect(all.replace(/example-(\d+)\.ts/g, (_name, index) => examples[index].where)).toBe("");
});

describe.each(Object.entries(nodes))("on Node %s", (major, node) => {
  async function surroundings(files = {}) {
    const sandbox = createSandbox(files);
    const codex = await scriptedCodex();
    onTestFinished(() => codex.close().finally(sandbox.remove));
    const PATH = [dirname(node), dirname(findClaude()), codex.env.PATH].join(delimiter);
    return { sandbox, env: sandbox.env({ ...codex.env, HOME: sandbox.home, PATH }) };
  }

  test.each(examples)("the example at $where runs, and prints what its comments say", async ({ name, code }) => {
    const { sandbox, env } = await surroundings();
    const input = JSON.stringify(buildToolInput("PreToolUse", "Bash", { command: "ls" }));
    const { stdout } = await execa(node, [join(folder, `${name}.js`)], {
      cwd: sandbox.cwd,
      env,
      extendEnv: false,
      input,
    });
    const promised = [...code.matchAll(/^\s*console\.log\(.*\); \/\/ (.+)$/gm)].map(([, text]) => text);
    expect(
      promised.filter((text) => !stdout.includes(text)),
      stdout,
    ).toEqual([]);
  });

  test("the packed plugin guards and reviews in the real Claude Code, and its command runs", async () => {
    const rule = { name: "no-marker", on: "bash", pattern: "touch .*", action: "reject", message: "Leave it." };
    const { sandbox, env } = await surroundings({ ".reflex/reflex.json": JSON.stringify(rule) });
    const commands = ["touch marker", "node --version | tee version.txt", "reflexkit doctor"];
    const { results, shown } = await runClaude({
      sandbox,
      env,
      mode: major === "20" ? "mods-off" : "personal",
      plugins: [join(folder, "node_modules/@reflexkit/plugin")],
      script: commands.map((command) => ({ tool: "Bash", input: { command } })),
    });
    expect(sandbox.exists("marker")).toBe(false);
    expect(results).toMatchObject([
      { text: expect.stringContaining("[no-marker] Leave it.") },
      { text: expect.stringMatching(`^v${major}\\.`) },
      { text: expect.stringMatching(/ok +Settings/), isError: false },
    ]);
    expect(shown).toContain("PASS");
    const { stdout } = await execa(join(folder, "node_modules/.bin/reflexkit"), ["log"], {
      cwd: sandbox.cwd,
      env,
      extendEnv: false,
    });
    expect(stdout).toMatch(/blocked +no-marker/);
  });
});
