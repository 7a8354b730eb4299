import { fs } from "./builtin.ts";

/**
 * Lets the shell that waits for this process return without sitting through Node's teardown, which takes milliseconds.
 * `build/mod-script.ts` writes that shell's line. After a failure it goes on waiting, and passes the exit code on.
 */
export function releaseShellAtExit(): void {
  // Behind a version manager's launcher the parent is another process, which the signal would end.
  if (process.platform === "win32" || !process.argv.includes(`--shell=${process.ppid}`)) return;
  const shell = process.ppid;
  process.once("exit", (code) => {
    if (code || process.exitCode || process.ppid !== shell) return;
    try {
      for (const fd of [1, 2]) fs.closeSync(fd);
      process.kill(shell, "SIGUSR1");
    } catch {
      // The shell then returns when this process has ended.
    }
  });
}
