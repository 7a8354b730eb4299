import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";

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
