import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import type { Entry } from "../protocol/entries.ts";

/** Asks the finished program for its registrations, which also proves that it starts. */
export function describe(root: string, script: string, entry: string, host = "claude"): Entry[] {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [resolve(root, script), "--describe", `--host=${host}`],
    {
      cwd: root,
      encoding: "utf8",
      timeout: 60_000,
      maxBuffer: Number.POSITIVE_INFINITY,
    },
  );
  if (status !== 0) throw new Error(`${entry} fails when it starts:\n${withoutSource(stderr)}`);
  const line = stdout.split("\n").findLast((one) => one.startsWith('[{"event":'));
  if (!line) throw new Error(`${entry} serves no handler. Pass the hooks to serve(), or bundle a default export.`);
  return JSON.parse(line);
}

/** Node starts its report with the failing line and a row of carets, and in a bundle that line can be the whole code. */
const withoutSource = (report: string): string =>
  report
    .replace(/^.*:\d+\n.*\n(?:[ \t]*\^*\n)+/m, "")
    .replace(/\s*^Node\.js v.*\s*$/m, "")
    .trim()
    .slice(0, 4000);
