import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "../../src/build/index.ts";
import { createSandbox, type Sandbox } from "../../src/testing/index.ts";

export const modes = ["personal", "managed", "mods-off"] as const;
export const bash = (command: string) => ({ tool: "Bash", input: { command } });
export const fixture = (name: string) => join(import.meta.dirname, "../fixtures/mod", name);

const level = { type: "number", title: "Level", description: "An option of the plugin" };

/** Builds the probe hooks into a plugin whose path needs quoting, and its mod. */
export async function buildProbe(options: Partial<BuildOptions> = {}) {
  const sandbox = createSandbox(
    {
      ".claude-plugin/plugin.json": JSON.stringify({ name: "probe", version: "1.0.0", userConfig: { level } }),
      "skills/calm/SKILL.md": "---\ndescription: Calm\n---\nRan: !`echo calm-ran`\n",
      "skills/rash/SKILL.md": "---\ndescription: Rash\n---\nRan: !`touch denied-inline`\n",
    },
    { git: false, name: "it's a $plugin é" },
  );
  const inProcess = { env: ["PROBE_NAMED"], nodeOnly: ["node:os"] };
  const result = await build({
    root: sandbox.cwd,
    target: "plugin",
    entry: fixture("probe.js"),
    inProcess,
    ...options,
  });
  return { ...sandbox, result, plugins: [sandbox.cwd, join(sandbox.cwd, "mod")] };
}

/** Another plugin, whose mod runs `code` before it passes each tool call on. */
export const otherMod = (code: string, setUp = "") =>
  createSandbox(
    {
      ".claude-plugin/plugin.json": '{ "name": "other" }',
      "hooks/hooks.json": '{ "modules": ["./mod.js"] }',
      "hooks/mod.js": `export function register(on) {
        ${setUp}
        on("tool.call", async ($, event, next) => { ${code} return next(event); });
      }`,
    },
    { git: false },
  );

/** The probe's records, oldest first. */
export function judgements({ home }: Sandbox) {
  const folder = join(home, "judged");
  return readdirSync(folder)
    .sort()
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

/** Each judged command, and where it was judged. */
export const paths = (sandbox: Sandbox) =>
  judgements(sandbox).map(
    ({ input, inProcess }) => `${inProcess ? "mod" : "node"}: ${input.tool_input.command ?? input.tool_name}`,
  );

/** Settings with a command hook of the user's own. */
export const userHook = (command: string, events = ["PreToolUse"]) => ({
  hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: "command", command }] }]])),
});

/** A PATH with the tools that a session needs, and no Node. */
export function pathWithoutNode({ root }: Sandbox) {
  const folder = join(root, "bin");
  mkdirSync(folder);
  for (const name of ["bash", "sh", "cat", "touch", "env", "git", "ls"]) {
    symlinkSync(["bash", "sh", "cat", "ls"].includes(name) ? `/bin/${name}` : `/usr/bin/${name}`, join(folder, name));
  }
  return folder;
}
