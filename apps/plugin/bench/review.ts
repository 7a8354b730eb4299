// Counts what the real Codex sends to its provider while the real Claude Code works. Both models are scripted.
// The ten-minute turn runs ten times faster, with the review timers scaled alike; `--real-time` runs it as it is.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { createSandbox, runClaude, type Sandbox, type Step } from "@reflexkit/hook-sdk/testing";
import { DEFAULT_SETTINGS } from "@reflexkit/review-gate";
import { printTable, type Row, round } from "../../../bench/measure.ts";

/** What Claude does, each step after so many seconds of thought. */
type Work = (sandbox: Sandbox) => [seconds: number, step: Step][];

const CODEX_SECONDS = 15;
const plugin = process.env.REFLEX_PLUGIN_DIR ?? join(import.meta.dirname, "..");

const handler = (n: number) =>
  `export async function handler${n}(request: Request): Promise<Response> {
  const order = await orders.find(request.params.id);
  if (!order) return notFound("order ${n}");
  const total = order.lines.reduce((sum, line) => sum + line.price * line.count, 0);
  return json({ id: order.id, total, step: ${n} });
}
`;
const source = (length: number) => Array.from({ length }, (_, n) => handler(n)).join("\n");
const FILES = Object.fromEntries([0, 1, 2, 3, 4, 5].map((n) => [`src/part${n}.ts`, source(30)]));

const bash = (command: string): Step => ({ tool: "Bash", input: { command } });
const read = ({ cwd }: Sandbox, file: number): Step => ({
  tool: "Read",
  input: { file_path: join(cwd, `src/part${file}.ts`) },
});
const edit = ({ cwd }: Sandbox, file: number, n: number): Step => ({
  tool: "Edit",
  input: {
    file_path: join(cwd, `src/part${file}.ts`),
    old_string: `notFound("order ${n}");\n`,
    new_string: `notFound("order ${n}");\n  if (order.owner !== request.user.id) {\n    return forbidden("not yours");\n  }\n`,
  },
});

const burst =
  (gap: number): Work =>
  (sandbox) => [
    [0, read(sandbox, 0)],
    ...Array.from({ length: 10 }, (_, n): [number, Step] => [gap, edit(sandbox, 0, n * 3)]),
    [gap, "Done."],
  ];

/** Six stretches of 100 s: a read, five edits and a test run, which fails in two of them. */
const longTurn: Work = (sandbox) =>
  [0, 1, 2, 3, 4, 5].flatMap(
    (file): ReturnType<Work> => [
      [20, read(sandbox, file)],
      ...[2, 8, 14, 20, 26].map((n): [number, Step] => [12, edit(sandbox, file, n)]),
      [20, bash(file % 3 === 1 ? "echo 'FAIL orders.test.ts: expected 200, got 403'; exit 1" : "echo passed")],
    ],
  );

async function count(scenario: string, work: Work, speed = 1): Promise<Row> {
  const sandbox = createSandbox(FILES);
  const { quietSeconds, intervalSeconds } = DEFAULT_SETTINGS;
  const review = { quietSeconds: quietSeconds / speed, intervalSeconds: intervalSeconds / speed };
  sandbox.write({ [join(sandbox.home, ".config/reflexkit/reflex.json")]: JSON.stringify({ review }) });
  const pause = (seconds: number) => sleep((seconds * 1000) / speed);
  const codex = await scriptedCodex({ script: () => pause(CODEX_SECONDS).then(() => "PASS") });

  const steps = work(sandbox);
  const run = await runClaude({
    sandbox,
    plugins: [plugin],
    prompt: "Only an order's owner may see it.",
    env: { ...codex.env, HOME: sandbox.home },
    timeoutMs: 900_000,
    async script({ index }) {
      const [seconds = 0, step] = steps[index] ?? [];
      await pause(seconds);
      return step;
    },
  });
  await codex.close();
  sandbox.remove();
  if (!run.shown.includes("Review: PASS")) throw new Error(`${scenario} was not reviewed: ${run.shown}${run.stderr}`);
  const bytes = codex.requests.reduce((sum, request) => sum + request.bytes, 0);
  return { Scenario: scenario, Calls: codex.requests.length, "kB sent": round(bytes / 1000) };
}

const speed = process.argv.includes("--real-time") ? 1 : 10;
printTable("Review: model calls and bytes", [
  await count("Ten edits, back to back", burst(0)),
  await count("Ten edits, 3 s apart", burst(3)),
  await count(`A ten-minute turn: 30 edits, 2 failed commands (speed ${speed}x)`, longTurn, speed),
]);
