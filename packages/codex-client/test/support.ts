import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { type CodexOptions, runCodex, type Tool } from "../src/index.ts";
import { type ScriptedCodexOptions, scriptedCodex } from "../src/testing/index.ts";

/** The real Codex with a scripted model, for one test. */
export async function realCodex(options?: ScriptedCodexOptions) {
  const codex = await scriptedCodex(options);
  onTestFinished(codex.close);
  return Object.assign(codex, {
    run: <Value = string>(more?: Partial<CodexOptions<Value>>) => runCodex({ prompt: "Hi", env: codex.env, ...more }),
  });
}

export function folder(): string {
  const path = mkdtempSync(join(tmpdir(), "a 'b' é-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export function write(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

/** A shell script to pass as `path`. It may call the real `codex`. */
export const wrapper = (body: string): string => write(join(folder(), "codex"), `#!/bin/sh\n${body}\n`);

export const hasProc = existsSync("/proc/self/environ");

/** The environments of the live processes that were given this CODEX_HOME. */
export const processesOf = (home: string): string[][] =>
  readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map(environmentOf)
    .filter((variables) => variables.includes(`CODEX_HOME=${home}`));

function environmentOf(pid: string): string[] {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
  } catch {
    return [];
  }
}

export const lookUp: Tool = {
  name: "look_up",
  description: "Looks up a word.",
  parameters: { type: "object", properties: { word: { type: "string" } } },
  run: ({ word }) => `${word} is a word`,
};
