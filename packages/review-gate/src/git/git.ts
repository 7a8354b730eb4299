import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { GateError } from "../errors.ts";

const TIMEOUT_MS = 20_000;
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** With these, a command writes nothing, fetches nothing and runs no program that the repository names. */
const INERT: [string, string][] = [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", devNull],
  ["protocol.allow", "never"],
  ["log.showSignature", "false"],
];

/** Set inside git's own hooks, where they would point us at another repository. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;

interface GitOptions {
  input?: string;
  config?: [string, string][];
}

/** Runs a read-only git command. Exit status 1 is git's "none found", and gives empty output. */
export function gitBytes(root: string, args: string[], { input, config = [] }: GitOptions = {}): Promise<Buffer> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name)));
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of [...INERT, ...config]) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  Object.assign(env, { GIT_CONFIG_COUNT: `${count}`, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" });

  return new Promise((resolve, reject) => {
    const options = { cwd: root, env, encoding: "buffer", timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES } as const;
    const child = execFile("git", args, options, (error, stdout, stderr) => {
      if (!error || error.code === 1) return resolve(stdout);
      const cause = error.killed ? `no answer in ${TIMEOUT_MS / 1000} s` : stderr.toString().split("\n")[0];
      reject(new GateError(error.code === "ENOENT" ? "git was not found." : `git failed: ${cause || error.message}`));
    });
    // A git that exits early reports its own error above.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The fields of a command run with `-z`. */
export const gitFields = async (root: string, args: string[], options?: GitOptions): Promise<string[]> =>
  (await gitBytes(root, args, options)).toString().split("\0").slice(0, -1);

export const gitLines = async (root: string, args: string[], options?: GitOptions): Promise<string[]> =>
  (await gitBytes(root, args, options)).toString().split("\n").filter(Boolean);

export async function commitOf(root: string, ref: string): Promise<string | undefined> {
  return (await gitLines(root, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${ref}^{commit}`]))[0];
}

export const mergeBase = async (root: string, a: string, b: string): Promise<string | undefined> =>
  (await gitLines(root, ["merge-base", a, b]))[0];

export const pathsBetween = (root: string, from: string, to: string): Promise<string[]> =>
  gitFields(root, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to]);
