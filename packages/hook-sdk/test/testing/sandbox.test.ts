import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { createSandbox } from "../../src/testing/sandbox.ts";

const TERMINATE = `setInterval(() => {}, 1000); process.kill(process.pid, "SIGTERM");`;

test.each([
  ["ends", "", [0, null]],
  ["is terminated", TERMINATE, [null, "SIGTERM"]],
  ["handles its termination", `process.on("SIGTERM", () => process.exit(3)); ${TERMINATE}`, [3, null]],
])("a sandbox that is left goes when its process %s", (_, ending, outcome) => {
  const source = `import { createSandbox } from "${new URL("../../src/testing/sandbox.ts", import.meta.url)}";
    console.log(createSandbox({}, { git: false }).root); ${ending}`;
  const { stdout, status, signal } = spawnSync(process.execPath, ["--input-type=module", "-e", source]);
  expect(String(stdout)).toContain("sandbox-");
  expect([existsSync(String(stdout).trim()), status, signal]).toEqual([false, ...outcome]);
});

test("a sandbox is not made inside a repository that contains the temporary folder", () => {
  const outer = createSandbox({ ".git/HEAD": "", "tmp/.keep": "" }, { git: false });
  vi.stubEnv("TMPDIR", `${outer.cwd}/tmp`);
  const inner = createSandbox({}, { git: false });
  vi.unstubAllEnvs();
  for (const { remove } of [inner, outer]) onTestFinished(remove);
  expect(inner.root).not.toContain(outer.root);
});
