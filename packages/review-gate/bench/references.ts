// How often the prompt shows the lines that a forgotten follow-up change would have touched. No model is asked.
// node --conditions=@reflexkit/source bench/references.ts [--commits 30] REPOSITORY...
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { maskSecrets } from "@reflexkit/secrets";
import { reviewRequest } from "../src/review/prompt.ts";
import { type FollowUp, followUps } from "./follow-ups.ts";

const options = { commits: { type: "string", default: "30" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });

async function measure(root: string, { tree, changes, forgotten, stale, onlyTests }: FollowUp) {
  const redact = async (_: string, text: string) => maskSecrets(text);
  const start = performance.now();
  const { prompt } = await reviewRequest(
    { stage: "demand", changes, requests: [], instructions: "", findings: [] },
    { root, commit: tree, diffOnly: false, mask: maskSecrets, redact },
  );
  const ms = performance.now() - start;
  const references = /^References:\n<(data-\w+)>\n(.*?)\n<\/\1>/ms.exec(prompt)?.[2] ?? "";
  const excerpt = references.split(/^=== /m).find((part) => part.startsWith(`${forgotten}\n`)) ?? "";
  const numbers = new Set(excerpt.match(/^[\d,]+(?= )/gm)?.flatMap((list) => list.split(",").map(Number)));
  const shown = stale.filter((number) => numbers.has(number)).length;
  return { onlyTests, any: shown > 0, all: shown === stale.length, bytes: Buffer.byteLength(references), ms };
}

type Result = Awaited<ReturnType<typeof measure>>;

const isFollowUp = ({ onlyTests }: Result) => !onlyTests;

function summary(results: Result[]) {
  const share = (count: number) => `${count} (${Math.round((100 * count) / results.length)}%)`;
  const times = results.map(({ ms }) => Math.round(ms)).sort((a, b) => a - b);
  return {
    commits: results.length,
    "a stale line shown": share(results.filter(({ any }) => any).length),
    "all shown": share(results.filter(({ all }) => all).length),
    "most bytes": Math.max(...results.map(({ bytes }) => bytes)),
    "median ms": times[times.length >> 1],
    "slowest ms": times.at(-1),
  };
}

const byRepository = new Map<string, Result[]>();
for (const path of positionals) {
  const clone = realpathSync(mkdtempSync(join(tmpdir(), "references-")));
  const results: Result[] = [];
  try {
    execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", "--", path, clone]);
    for (const followUp of followUps(clone)) {
      results.push(await measure(clone, followUp));
      if (results.filter(isFollowUp).length >= Number(values.commits)) break;
    }
  } finally {
    rmSync(clone, { recursive: true });
  }
  byRepository.set(path, results);
  console.error(path, summary(results.filter(isFollowUp)));
}
const all = [...byRepository.values()].flat();
console.table({
  ...Object.fromEntries([...byRepository].map(([path, results]) => [path, summary(results.filter(isFollowUp))])),
  "all follow-ups": summary(all.filter(isFollowUp)),
  "with commits where only tests are left": summary(all),
});
