import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { build } from "../../src/build/index.ts";
import { createSandbox } from "../../src/testing/index.ts";

export const packageDir = fileURLToPath(new URL("../..", import.meta.url));

const imports = `
import { addContext, allow, ask, createHooks, defer, deny, halt, isUserPrompt, keepGoing, notify, rawOutput,
  rewriteInput, setFields, tellUser } from "@reflexkit/hook-sdk";
import { serve } from "@reflexkit/hook-sdk/node";
`;

/** A hook module: `source`, with all of the public API in scope. */
export const hookModule = (source) => `${imports}${source}`;

/** A sandbox with the built package installed in its project, removed when the test ends. */
export function project(files = {}, { esbuild = false, ...options } = {}) {
  const sandbox = createSandbox(files, { git: false, ...options });
  onTestFinished(sandbox.remove);
  const modules = join(sandbox.cwd, "node_modules");
  const installed = join(modules, "@reflexkit/hook-sdk");
  mkdirSync(installed, { recursive: true });
  for (const name of ["dist", "package.json"])
    cpSync(join(packageDir, name), join(installed, name), { recursive: true });
  if (esbuild) symlinkSync(realpathSync(join(packageDir, "node_modules/esbuild")), join(modules, "esbuild"));

  const node = (args, input = "", env = {}) => {
    const run = { cwd: sandbox.cwd, env: sandbox.env(env), input, encoding: "utf8", maxBuffer: 1e9 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, args, run);
    return { status, stdout, stderr };
  };
  return { ...sandbox, node, cli: (...args) => node([join(installed, "dist/cli.js"), ...args]) };
}

/** A project whose settings hold these hooks, built as a user would. */
export async function withHooks(hooks, files = {}, options = {}) {
  const sandbox = project({ "hook.mjs": hookModule(`export default ${hooks};`), ...files }, options);
  await build({ root: sandbox.cwd, entry: "hook.mjs" });
  return sandbox;
}

export const bash = (command) => ({ tool: "Bash", input: { command } });
export const count = (text, part) => text.split(part).length - 1;
