import { execa } from "execa";
import { interleave, printTable, round } from "../../../bench/measure.ts";
import { inspectCodex, runCodex } from "../dist/index.js";
import { scriptedCodex } from "../dist/testing.js";

const codex = await scriptedCodex();
const { env } = codex;
const bytes: Record<string, number> = {};

const timed = (name: string, job: () => Promise<unknown>) => async () => {
  const [start, calls] = [performance.now(), codex.requests.length];
  await job();
  bytes[name] = codex.requests[calls]?.bytes ?? 0;
  return performance.now() - start;
};
const plain = (input: string) => () =>
  execa("codex", ["exec", "--skip-git-repo-check", "-"], { env, extendEnv: false, cwd: codex.bin, input });

const usual = "const total = price * count;\n".repeat(350);
const jobs = {
  "runCodex, 10 kB prompt": () => runCodex({ prompt: usual, env }),
  "plain `codex exec`, 10 kB prompt": plain(usual),
  "runCodex, 100 kB prompt": () => runCodex({ prompt: usual.repeat(10), env }),
  "plain `codex exec`, 100 kB prompt": plain(usual.repeat(10)),
  inspectCodex: () => inspectCodex({ env }),
};
const times = await interleave(
  7,
  Object.fromEntries(Object.entries(jobs).map(([name, job]) => [name, timed(name, job)])),
);
await codex.close();

printTable(
  "codex-client: the real Codex against an instant scripted model",
  Object.entries(times).map(([name, ms]) => ({ Job: name, "Median ms": round(ms), "Bytes sent": bytes[name] ?? 0 })),
);
