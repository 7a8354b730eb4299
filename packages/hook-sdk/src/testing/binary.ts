import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Sandbox } from "./sandbox.ts";

export interface ProcessOptions {
  /** The binary. By default, what `findClaude()` finds. */
  claude?: string;
  /** Added to the sandbox's environment. */
  env?: Record<string, string>;
  /** By default the sandbox's project. */
  cwd?: string;
  /** Claude Code is killed after this long, 150 seconds by default. */
  timeoutMs?: number;
}

/** The binary of the installed `@anthropic-ai/claude-code` package, or else `claude` on the PATH. */
export function findClaude(): string {
  const file = process.platform === "win32" ? "claude.exe" : "claude";
  const folders = [
    ...[join(process.cwd(), "package.json"), import.meta.url].flatMap(binaryPackages),
    ...(process.env.PATH?.split(delimiter).filter(Boolean) ?? []),
  ];
  const found = folders.map((folder) => join(folder, file)).find((path) => existsSync(path));
  if (!found) throw new Error("Claude Code was not found. Run: npm install --save-dev @anthropic-ai/claude-code");
  return found;
}

/** Runs a subcommand that needs no model, such as `["plugin", "list"]`, in the sandbox's clean environment. */
export async function claudeCommand(
  sandbox: Sandbox,
  args: readonly string[],
  options: ProcessOptions = {},
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const child = spawnClaude(sandbox, args, options);
  child.stdin.end();
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code: child.exitCode, stdout, stderr };
}

export const spawnClaude = (sandbox: Sandbox, args: readonly string[], options: ProcessOptions) =>
  spawn(options.claude ?? findClaude(), args, {
    cwd: options.cwd ?? sandbox.cwd,
    env: sandbox.env(options.env),
    timeout: options.timeoutMs ?? 150_000,
  });

/** The binary sits in an optional dependency, and runs from there even if install scripts were off. */
function binaryPackages(importer: string): string[] {
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
  return [name, `${name}-musl`].flatMap((candidate) => {
    try {
      const wrapper = createRequire(importer).resolve("@anthropic-ai/claude-code/package.json");
      return [dirname(createRequire(wrapper).resolve(`${candidate}/package.json`))];
    } catch {
      return [];
    }
  });
}
