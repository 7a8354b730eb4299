import { spawnSync } from "node:child_process";
import { createHooks, keepGoing, tellUser } from "@reflexkit/hook-sdk";

const timeoutMs = 5 * 60_000;

/** Sends Claude back once if the tests fail. If they still do, the user hears of it. */
export default createHooks().on(
  "Stop",
  { name: "tests", timeoutMs, statusMessage: "Running the tests" },
  ({ stop_hook_active }, { projectDir }) => {
    const { status, stdout, stderr } = spawnSync("npm test --silent", {
      cwd: projectDir,
      shell: true,
      encoding: "utf8",
      timeout: timeoutMs,
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    if (status === 0) return;
    if (stop_hook_active) return tellUser("The tests still fail.");
    return keepGoing(`The tests fail. Fix them before you finish:\n${(stdout + stderr).slice(-4000)}`);
  },
);
