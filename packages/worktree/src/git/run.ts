import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { decodeNames } from "../names.ts";

const TIMEOUT_MS = 20_000;
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** With these settings, a command fetches nothing and runs no program that the repository names. */
const SAFE_CONFIG: [string, string][] = [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", devNull],
  ["protocol.allow", "never"],
  ["log.showSignature", "false"],
];

/** Git sets these inside its own hooks, where they would point a command at another repository. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;

/** Git is missing, failed, or did not answer in time. */
export class GitError extends Error {
  override name = "GitError";
}

export interface GitOptions {
  /** Standard input. */
  input?: string | Buffer;
  /** Settings for this one command, as with `git -c`. */
  config?: [string, string][];
  timeoutMs?: number;
}

/** Runs a git command that only reads. Exit status 1 is git's "none found" and is no error. */
export function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { input, config = [], timeoutMs: timeout = TIMEOUT_MS } = options;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name)));
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of [...SAFE_CONFIG, ...config]) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  Object.assign(env, { GIT_CONFIG_COUNT: `${count}`, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" });

  return new Promise((resolve, reject) => {
    const limits = { timeout, maxBuffer: MAX_OUTPUT_BYTES };
    const child = execFile("git", args, { cwd, env, encoding: "buffer", ...limits }, (error, stdout, stderr) => {
      if (!error || error.code === 1) return resolve(stdout);
      const cause = error.killed ? `no answer in ${timeout / 1000} s` : stderr.toString().split("\n")[0];
      reject(new GitError(error.code === "ENOENT" ? "git was not found." : `git failed: ${cause || error.message}`));
    });
    // A git that exits before it has read its input reports its own error above.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The fields of a command that was given `-z`. */
export const gitFields = async (cwd: string, args: string[], options?: GitOptions): Promise<string[]> =>
  decodeNames(await gitBytes(cwd, args, options))
    .split("\0")
    .slice(0, -1);

/** The lines that a command prints, without empty ones. */
export const gitLines = async (cwd: string, args: string[], options?: GitOptions): Promise<string[]> =>
  (await gitBytes(cwd, args, options)).toString().split("\n").filter(Boolean);

/** The id of the commit that `ref` names, if there is one. */
export async function commitOf(cwd: string, ref: string): Promise<string | undefined> {
  return (await gitLines(cwd, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`]))[0];
}

export const mergeBase = async (cwd: string, a: string, b: string): Promise<string | undefined> =>
  (await gitLines(cwd, ["merge-base", a, b]))[0];
