import type { Readable } from "node:stream";
import type { Environment } from "./locate.ts";

export interface Launch {
  path: string;
  env: Environment;
  /** A temporary folder of ours: the working folder, removed if this process dies first. */
  folder: string;
  signal: AbortSignal;
}

export interface Exit {
  ok: boolean;
  /** "exit code 1" or "SIGKILL". */
  status: string;
  stdout: string;
  stderr: string;
}

// No handler of ours runs on SIGKILL, but the system closes descriptor 3, and that wakes this watcher.
const WATCHED = '(read -r _ <&3; /bin/rm -rf -- "$0"; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
const HAS_GROUPS = process.platform !== "win32";
const GRACE_MS = 1000;
const MAX_OUTPUT = 32_000_000;

/** Runs a program in a process group of its own, none of which outlives the call or this process. */
export async function spawnProgram(
  { path, env, folder, signal }: Launch,
  args: string[],
  {
    input = "",
    timeout,
    onLine,
  }: { input?: string | Readable; timeout?: number; onLine?: (line: string) => void } = {},
): Promise<Exit> {
  const { execa } = await import("execa");
  function* eachLine(line: unknown) {
    onLine?.(String(line));
    yield line;
  }
  const child = execa(HAS_GROUPS ? "/bin/sh" : path, HAS_GROUPS ? ["-c", WATCHED, folder, path, ...args] : args, {
    cwd: folder,
    env,
    extendEnv: false,
    input,
    timeout,
    stdio: ["pipe", onLine ? eachLine : "pipe", "pipe", "pipe"],
    detached: HAS_GROUPS,
    cancelSignal: signal,
    forceKillAfterDelay: GRACE_MS,
    maxBuffer: MAX_OUTPUT,
    reject: false,
  });
  if (HAS_GROUPS) child.once("exit", () => killGroup(child.pid));
  const result = await child;
  return {
    ok: result.exitCode === 0,
    status: result.signal ?? result.code ?? `exit code ${result.exitCode}`,
    stdout: String(result.stdout ?? ""),
    stderr: String(result.stderr ?? ""),
  };
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // The group is already empty.
  }
}
