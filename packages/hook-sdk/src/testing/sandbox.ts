import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

/** A throw-away home with one project in it. Relative paths are taken from the project. */
export interface Sandbox {
  root: string;
  home: string;
  cwd: string;
  write(files: Record<string, string | Uint8Array>): void;
  read(path: string): string;
  exists(path: string): boolean;
  git(...args: string[]): string;
  /** An environment built from nothing, so that no real key, login or setting is picked up. */
  env(extra?: Record<string, string>): Record<string, string>;
  /** Deletes it all. Any sandbox that is left goes when the process exits. */
  remove(): void;
}

export interface SandboxOptions {
  /** Whether the project is a git repository, with the files committed on `main`. It is by default. */
  git?: boolean;
  /** The project folder's name, `app` by default. */
  name?: string;
  /** Where to make the sandbox, instead of the temporary folder. */
  parent?: string;
}

const roots = new Set<string>();

export function createSandbox(
  files: Record<string, string | Uint8Array> = {},
  { git = true, name = "app", parent = temporaryFolder() }: SandboxOptions = {},
): Sandbox {
  const root = realpathSync(mkdtempSync(join(parent, "sandbox-")));
  const home = join(root, "dev");
  const cwd = join(home, name);
  const temporary = join(root, "tmp");
  for (const folder of [cwd, temporary]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(home, ".gitconfig"), "[user]\n\tname = dev\n\temail = dev@example.test\n");
  if (roots.size === 0) process.on("exit", removeAll).on("SIGTERM", terminate);
  roots.add(root);

  const sandbox: Sandbox = {
    root,
    home,
    cwd,
    write(added) {
      for (const [path, content] of Object.entries(added)) {
        mkdirSync(dirname(resolve(cwd, path)), { recursive: true });
        writeFileSync(resolve(cwd, path), content);
      }
    },
    read: (path) => readFileSync(resolve(cwd, path), "utf8"),
    exists: (path) => existsSync(resolve(cwd, path)),
    git: (...args) => execFileSync("git", args, { cwd, env: sandbox.env(), encoding: "utf8", stdio: "pipe" }),
    env: (extra) => ({
      HOME: home,
      PATH: [dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
      TMPDIR: temporary,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ...extra,
    }),
    remove: () => remove(root),
  };
  sandbox.write(files);
  if (git) {
    sandbox.git("init", "-q", "-b", "main");
    sandbox.git("add", "-A");
    sandbox.git("commit", "-q", "--allow-empty", "-m", "Start");
  }
  return sandbox;
}

/** Inside a repository, git and the agents would take that repository for the project of a sandbox that has none. */
function temporaryFolder(): string {
  const isInRepository = (folder: string): boolean =>
    existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
  const usable = [tmpdir(), "/tmp", "/var/tmp"].find((one) => existsSync(one) && !isInRepository(realpathSync(one)));
  return usable ?? tmpdir();
}

function remove(root: string): void {
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  roots.delete(root);
  if (roots.size === 0) process.off("exit", removeAll).off("SIGTERM", terminate);
}

/** Vitest ends its workers with SIGTERM, after which no exit event comes. Another listener would decide by itself. */
function terminate(): void {
  if (process.listenerCount("SIGTERM") > 1) return;
  removeAll();
  process.kill(process.pid, "SIGTERM");
}

function removeAll(): void {
  for (const root of roots) remove(root);
}
