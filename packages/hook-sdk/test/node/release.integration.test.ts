import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { shellCommand } from "../../src/build/mod-script.ts";
import { buildToolInput } from "../../src/testing/index.ts";
import { project } from "../support/project.ts";

const source = (path) => new URL(`../../src/${path}`, import.meta.url);
const DENIED = expect.stringContaining('"permissionDecision":"deny"');

describe.each(["sh", "bash"])("the fallback's line under %s", (shell) => {
  function start(handler, { after = "", launcher = 'exec "$NODE" "$@"' } = {}) {
    const sandbox = project({
      "dist/hand-over.sh": "",
      "bin/node": `#!/bin/sh\n${launcher}`,
      "dist/hooks.mjs": `import fs from "node:fs";
        import { createHooks, deny } from "${source("index.ts")}";
        import { serve } from "${source("node/index.ts")}";
        fs.writeFileSync("pid", String(process.pid));
        await serve(createHooks().on("PreToolUse", () => { ${handler} }));
        ${after}`,
    });
    chmodSync(join(sandbox.cwd, "bin/node"), 0o755);
    const { command } = shellCommand({ event: "PreToolUse", lane: "wait" }, "dist/hooks.mjs", "dist", true);
    const PATH = `${sandbox.cwd}/bin:/usr/bin:/bin`;
    // Without SHLVL, bash takes a socket on stdin for a remote login and reads its start-up files.
    const env = sandbox.env({ PATH, SHLVL: "1", NODE: process.execPath, CLAUDE_PLUGIN_ROOT: sandbox.cwd });
    const child = spawn(shell, ["-c", command], { cwd: sandbox.cwd, env });
    child.stdin.end(JSON.stringify(buildToolInput("PreToolUse", "Bash", { command: "ls" })));
    const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
    return { sandbox, child, result: ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })) };
  }

  test("returns the answer once the exit listeners have run, without waiting for Node to go", async () => {
    const after = `process.on("exit", () => console.error("bye"));
      process.reallyExit = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`;
    const { sandbox, result } = start('return deny("No.");', { after });
    const outcome = await result;
    expect(process.kill(Number(sandbox.read("pid")), "SIGKILL")).toBe(true);
    expect(outcome).toEqual({ code: 0, stdout: DENIED, stderr: "bye\n" });
  });

  test.each([
    ["a deny by exit code", 'process.exitCode = 2; return deny("No.");', "", 2],
    ["a code that is set at exit", "", 'process.on("exit", () => { process.exitCode = 3; });', 3],
    ["a kill", 'process.kill(process.pid, "SIGKILL");', "", 137],
  ])("passes on %s", async (_, handler, after, code) => {
    expect(await start(handler, { after }).result).toMatchObject({ code });
  });

  test("does not signal a launcher that stands between it and Node", async () => {
    const { result } = start('return deny("No.");', { launcher: '"$NODE" "$@"; echo "launcher: $?" >&2' });
    expect(await result).toEqual({ code: 0, stdout: DENIED, stderr: "launcher: 0\n" });
  });

  test("ends a handler that spins when the host ends the shell", async () => {
    const { sandbox, child, result } = start('fs.writeFileSync("spinning", ""); for (;;);');
    await expect.poll(() => sandbox.exists("spinning"), { timeout: 60_000 }).toBe(true);
    child.kill("SIGTERM");
    // The pipes close only when Node has gone too.
    expect((await result).code).not.toBe(0);
  });
});
