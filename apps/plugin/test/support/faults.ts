import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { findClaude } from "@reflexkit/hook-sdk/testing";
import { expect } from "vitest";
import { rule } from "./guard.ts";
import { bash, dataFolder, write } from "./plugin.ts";
import { AT_STOP, eventually, reviewed } from "./review.ts";

export const bothPaths = ["personal", "mods-off"] as const;

const preloading = (fixture) => `--require ${JSON.stringify(join(import.meta.dirname, "../fixtures", fixture))}`;

/** An environment in which Stop overtakes the hook of the edit before it. */
export const SLOW_BACKGROUND = { NODE_OPTIONS: preloading("slow-background.cjs") };

export const guarded = (limits = {}) =>
  reviewed({
    limits: { ...AT_STOP, ...limits },
    settings: [rule("never", { pattern: "touch never" }), rule("slow", { pattern: "echo slow", action: "pause" })],
  });

/** A turn that meets both rules and leaves a change to review. */
export const turn = (sandbox, file, content = "fine\n") => [
  ...["touch never", "echo slow", "echo slow"].map(bash),
  write(sandbox, file, content),
  "Done.",
];
export const AS_RULED = ["never", "slow", "ran", "ran"];

/** For each call, the rule that stopped it. */
export const outcomes = ({ results }) =>
  results.map(({ isError, text }) => (isError ? (/\[([\w-]+)\] Heed/.exec(text)?.[1] ?? text) : "ran"));

/** What the user was shown, but for the rules' own lines and the first start's. */
export const news = ({ shown }) =>
  shown
    .split("\n")
    .map((line) => line.replace(/^\S+ says: /, ""))
    .filter((line) => line && !/ by the rule |Codex reviews Claude's work/.test(line));

/** The hooks that the host reports as failed. It also calls it an error when one denies a call, which has exit code 2. */
export const failedHooks = ({ events }) =>
  events.filter(
    ({ subtype, outcome, exit_code }) => subtype === "hook_response" && outcome === "error" && exit_code !== 2,
  );

/** An environment in which the hooks' changes to the disk fail as `fault` says; see the fixture. */
export function failingWrites(sandbox, fault) {
  const FAULT_FILE = join(sandbox.root, "fault");
  sandbox.write({ [FAULT_FILE]: String(fault) });
  return { FAULT_FILE, NODE_OPTIONS: preloading("failing-writes.cjs") };
}

export function program(sandbox, path, script) {
  const file = join(sandbox.root, path);
  sandbox.write({ [file]: `#!/bin/sh\n${script}\n` });
  chmodSync(file, 0o755);
  return file;
}

/** The real host, started by a shell that first runs `before`, which may end in a command that runs the rest. */
export const hostAfter = (sandbox, before) =>
  program(sandbox, "claude", `${before} '${findClaude().replaceAll("'", "'\\''")}' "$@"`);

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export const bytesIn = (folder) => filesIn(folder).reduce((sum, file) => sum + statSync(file).size, 0);

/** No process is left, nothing of ours in the temporary folder takes space, and the data folder is small. */
export async function expectTidy(sandbox) {
  const { HOME, TMPDIR } = sandbox.env();
  const processes = () => spawnSync("sh", ["-c", 'grep -lzxF "$0" /proc/[0-9]*/environ', `HOME=${HOME}`]).stdout;
  await eventually(() => String(processes())).toBe("");
  const isOurs = (name) => /reflex|codex-client/.test(name) && statSync(join(TMPDIR, name)).size > 0;
  expect(readdirSync(TMPDIR).filter(isOurs)).toEqual([]);
  // Each of the two programs may have its compiled code there, and a draft of it.
  expect(filesIn(dataFolder(sandbox)).filter((file) => file.includes("compile-cache")).length).toBeLessThanOrEqual(4);
  expect(bytesIn(dataFolder(sandbox))).toBeLessThan(12_000_000);
}
