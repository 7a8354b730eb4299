import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";

// .mts is an ES module whatever the project's package.json says.
export const defaultEntry = "hooks/index.mts";
export const defaultTest = "hooks/index.test.mts";

const hook = `import { createHooks, deny } from "@reflexkit/hook-sdk";

export default createHooks().on("PreToolUse", { tool: "Bash" }, ({ tool_input }) =>
  tool_input.command.startsWith("sudo ") ? deny("Ask me to run that myself.") : undefined,
);
`;

const test = `import assert from "node:assert/strict";
import { test } from "node:test";
import { buildToolInput, simulate } from "@reflexkit/hook-sdk/testing";
import hooks from "./index.mts";

const run = (command: string) => simulate(hooks, buildToolInput("PreToolUse", "Bash", { command }));

test("sudo is refused, and Claude is told why", async () => {
  const { decision, model } = await run("sudo make install");
  assert.equal(decision, "deny");
  assert.equal(model, "Ask me to run that myself.");
});

test("other commands go through", async () => {
  const { decision, faults } = await run("npm test");
  assert.equal(decision, undefined);
  assert.deepEqual(faults, []);
});
`;

const compilerOptions = {
  module: "nodenext",
  strict: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  types: ["node"],
};

/** Writes the files that are missing, and returns what to tell the user. */
export async function scaffold(folder: string, plugin: boolean): Promise<string> {
  const words = basename(resolve(folder))
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const name = words?.join("-") ?? "my-hooks";
  const build = `reflexkit-hooks build${plugin ? " --plugin" : ""}`;
  const files = {
    [defaultEntry]: hook,
    [defaultTest]: test,
    "hooks/tsconfig.json": json({ compilerOptions }),
    "package.json": json({ name, private: true, type: "module", scripts: { test: "reflexkit-hooks test", build } }),
    ...(plugin && { ".claude-plugin/plugin.json": json({ name, description: "Hooks for Claude Code" }) }),
  };

  const lines: string[] = [];
  for (const [file, content] of Object.entries(files)) {
    const path = resolve(folder, file);
    const exists = existsSync(path);
    lines.push(`${exists ? "Kept   " : "Created"} ${file}`);
    if (exists) continue;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { flag: "wx" });
  }
  const missing = ["@reflexkit/hook-sdk", "esbuild", "@types/node"].filter(
    (dependency) => !existsSync(resolve(folder, "node_modules", dependency)),
  );
  const steps = [
    ...(missing.length > 0 ? [`npm install --save-dev ${missing.join(" ")}`] : []),
    "npx reflexkit-hooks test",
    `npx ${build}`,
    plugin ? "claude --plugin-dir ." : "claude",
  ];
  return [...lines, "", `Next, in ${resolve(folder)}:`, ...steps.map((step) => `  ${step}`)].join("\n");
}

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
