import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { build } from "../../src/build/index.ts";
import { buildInput } from "../../src/testing/index.ts";
import { hookModule, project } from "../support/project.ts";

const source = (answer, early = "") => `${early}
  await serve(createHooks().on("PreToolUse", () => {
    for (const method of ["log", "info", "debug", "dir", "table"]) console[method]("noise");
    process.stdout.write("noise");
    return ${answer};
  }));`;

describe.each([
  ["bun", [], `Bun.write(Bun.stdout, "noise")`],
  ["deno", ["run", "--allow-all"], `Deno.stdout.write(new TextEncoder().encode("noise"))`],
])("under %s", (runtime, flags, writeDirectly) => {
  function run({ cwd, env }, script) {
    const input = JSON.stringify(buildInput("PreToolUse"));
    return spawnSync(runtime, [...flags, script], {
      cwd,
      env: env({ PATH: process.env.PATH }),
      input,
      encoding: "utf8",
    });
  }
  const start = (text) => project({ "package.json": "{}", "hook.mjs": hookModule(text) });

  test.each(["deny", "ask"])("what a handler prints does not spoil its %s", (decision) => {
    const { stdout, stderr } = run(start(source(`${decision}("No.")`)), "hook.mjs");
    expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe(decision);
    expect(stderr.match(/noise/g)).toHaveLength(6);
  });

  test.each([undefined, true])(
    "nor does what a bundle prints as it loads, with compileCache %s",
    async (compileCache) => {
      const sandbox = start(source('ask("No.")', 'console.log("loading");'));
      const { script } = await build({ root: sandbox.cwd, entry: "hook.mjs", compileCache });
      for (const _ of ["cold", "cached"]) {
        expect(JSON.parse(run(sandbox, script).stdout).hookSpecificOutput.permissionDecision).toBe("ask");
      }
    },
  );

  test("a deny outlives a write through the runtime's own API", () => {
    const sandbox = start(source(`${writeDirectly}.then(() => deny("No."))`));
    expect(run(sandbox, "hook.mjs")).toMatchObject({ status: 2, stderr: expect.stringContaining("No.") });
  });
});
