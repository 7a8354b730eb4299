import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder, hasProc, processesOf, realCodex, wrapper, write } from "./support.ts";

const script = { text: "PASS", end: "hang" } as const;
const noneLeft = (home: string) => expect.poll(() => processesOf(home), { timeout: 60_000 }).toEqual([]);

/** Makes the npm launcher keep Codex as a child, as it does on Node 20, where SIGKILL would orphan it. */
const oldLauncher = () => ({
  NODE_OPTIONS: `--require ${JSON.stringify(write(join(folder(), "old.cjs"), "delete process.execve"))}`,
});

describe.runIf(hasProc)("No process is left", () => {
  test("after a turn, even one that Codex started and forgot", async () => {
    const codex = await realCodex();
    expect(await codex.run({ path: wrapper('sleep 600 &\nexec codex "$@"') })).toMatchObject({ ok: true });
    await noneLeft(codex.home);
  });

  test("after an abort that Codex ignores", async () => {
    const codex = await realCodex({ script });
    const abort = new AbortController();
    const result = codex.run({ path: wrapper('trap "" TERM\ncodex "$@"'), signal: abort.signal });
    await codex.request(0);
    expect(processesOf(codex.home)).not.toEqual([]);
    abort.abort();
    expect(await result).toMatchObject({ ok: false, failure: { kind: "aborted" } });
    await noneLeft(codex.home);
  });

  test("after an abort that came first", async () => {
    const codex = await realCodex();
    expect(await codex.run({ signal: AbortSignal.abort() })).toMatchObject({ failure: { kind: "aborted" } });
    expect(codex.requests).toEqual([]);
    await noneLeft(codex.home);
  });

  test("after Codex is terminated in mid-turn, and its message is not trusted", async () => {
    const codex = await realCodex({ script });
    const path = wrapper('echo $$ > "$CODEX_HOME/pid"\nexec codex "$@"');
    const onEvent = ({ type }: { type: string }) =>
      type === "message" && spawn("sh", ["-c", 'kill "$(cat pid)"'], { cwd: codex.home });
    expect(await codex.run({ path, onEvent })).toMatchObject({ ok: false, failure: { kind: "failed" } });
    await noneLeft(codex.home);
  });

  test.for(["SIGTERM", "SIGKILL"] as const)("and no file, when the caller gets %s", async (signal) => {
    const codex = await realCodex({ script });
    const temporary = folder();
    const entry = JSON.stringify(new URL("../src/index.ts", import.meta.url));
    const caller = spawn(process.execPath, ["-e", `import(${entry}).then((m) => m.runCodex({ prompt: "Hi" }))`], {
      env: { ...codex.env, ...oldLauncher(), TMPDIR: temporary },
    });
    onTestFinished(() => void caller.kill());
    await codex.request(0);
    caller.kill(signal);
    await noneLeft(codex.home);
    expect(readdirSync(temporary)).toEqual([]);
  });
});
