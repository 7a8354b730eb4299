import { join } from "node:path";
import { createSandbox } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { onTestFinished } from "vitest";

export const pluginDir = process.env.REFLEX_PLUGIN_DIR ?? join(import.meta.dirname, "../..");
export const modDir = join(pluginDir, "../mod");

/** Both plugins, as an install brings them. Pass it to `runClaude` or `startClaude`, with any `mode`. */
export const plugins = [pluginDir, modDir];
export const modes = ["personal", "managed", "mods-off"] as const;

/** A sandbox that goes when the test ends. `settings` is the project's settings file, as an object or as text. */
export function createProject({ settings = undefined, files = {}, ...options } = {}) {
  const text = typeof settings === "string" ? settings : JSON.stringify(settings, null, 2);
  const sandbox = createSandbox({ ...files, ...(settings && { ".reflex/reflex.json": text }) }, options);
  onTestFinished(() => sandbox.remove());
  return sandbox;
}

/** Where the host keeps the data of a plugin that was loaded with `--plugin-dir`. */
export const dataFolder = (sandbox) => join(sandbox.home, ".claude/plugins/data/reflex-inline");

export const bash = (command) => ({ tool: "Bash", input: { command } });

export const write = (sandbox, path, content) => ({
  tool: "Write",
  input: { file_path: join(sandbox.cwd, path), content },
});

/** Runs the command as a terminal would: in the project, with none of the hooks' variables. */
export const reflexkit = (sandbox, args, { env = {}, ...options } = {}) =>
  execa(join(pluginDir, "bin/reflexkit"), args, {
    cwd: sandbox.cwd,
    env: sandbox.env(env),
    extendEnv: false,
    reject: false,
    ...options,
  });
