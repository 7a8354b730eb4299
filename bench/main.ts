// Runs every benchmark, or those whose path contains one of the given words: `pnpm bench host rule-engine`.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";

const BENCHMARKS = [
  "apps/plugin/bench/host.ts",
  "apps/plugin/bench/agents.ts",
  "apps/plugin/bench/review.ts",
  "apps/plugin/bench/commands.ts",
  "apps/plugin/bench/limits.ts",
  "packages/guard/bench/loss.ts",
  ...["rule-engine", "hook-sdk", "session-store", "secrets", "review-gate", "verdict-parser", "codex-client"].map(
    (library) => `packages/${library}/bench/main.ts`,
  ),
];

const words = process.argv.slice(2);
console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const file of BENCHMARKS.filter((path) => words.length === 0 || words.some((word) => path.includes(word)))) {
  execFileSync(process.execPath, [file], { stdio: "inherit" });
}
