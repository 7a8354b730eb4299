// Tries each stated limit, at it and just past it, on the built plugin under a cap on memory and time.
// The commands are only judged, never run. It exits with 1 if an outcome is not the documented one.
import { join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { buildToolInput, createSandbox, type Sandbox } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { printTable, type Row } from "../../../bench/measure.ts";

const HEAP_MB = 512;
const SECONDS = 30;
const MB = 2 ** 20;

const plugin = process.env.REFLEX_PLUGIN_DIR ?? join(import.meta.dirname, "..");
const codex = await scriptedCodex();

/** Runs the plugin on input of some size, and says what came of it. */
type Trial = (size: number) => Promise<Row>;

const MARKER = "touch marker";
const rule = (fields: object = { command: "touch" }, name = "marker") =>
  ({ name, on: "bash", action: "reject", message: "Leave it.", ...fields }) as const;
const padded = (unit: string, size: number) =>
  `${unit.repeat(Math.floor((size - MARKER.length - 1) / unit.length))}\n${MARKER}`.padEnd(size);

const command =
  (make: (size: number) => string): Trial =>
  (size) =>
    guard([rule()], "Bash", { command: make(size) });
const rules =
  (make: (size: number) => object | string): Trial =>
  (size) =>
    guard(make(size), "Bash", { command: MARKER });
const lines = (size: number) => "const value = compute(1, 2, 34);\n".repeat(size / 32).slice(0, size);
const manyFiles = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.ts`, `${n};\n`]));

/** Each limit with its size, the outcome there, and the outcome one past it. */
const limits: [name: string, trial: Trial, size: number, at: string, past: string][] = [
  ["Command bytes, one word", command((size) => `echo ${"x".repeat(size - 18)};${MARKER}`), MB, "rule", "refused"],
  ["Command bytes, many words", command((size) => `echo ${padded("a ", size - 5)}`), MB, "rule", "refused"],
  ["Command bytes, many commands", command((size) => padded("cat src/a.ts | wc -l; ", size)), MB, "rule", "refused"],
  ["Levels of $( )", command((size) => `${"echo $(".repeat(size)}${MARKER}${")".repeat(size)}`), 64, "rule", "refused"],
  ["Levels of ( )", command((size) => `${"( ".repeat(size)}${MARKER}${" )".repeat(size)}`), 64, "rule", "refused"],
  ["Doublings of a value", command((size) => `a=xx; ${"a=$a$a; ".repeat(size)}${MARKER}`), 18, "rule", "refused"],
  [
    "Rules in a file",
    rules((size) => [
      ...Array.from({ length: size - 1 }, (_, n) => rule({ pattern: `.*t${n}\\b.*` }, `r${n}`)),
      rule(),
    ]),
    5000,
    "rule",
    "off",
  ],
  ["Settings bytes", rules((size) => `${JSON.stringify(rule())} //`.padEnd(size, "x")), 4 * MB, "rule", "off"],
  ["Pattern characters", rules((size) => rule({ pattern: `${MARKER}|`.padEnd(size, "x") })), 20_000, "rule", "off"],
  [
    "Pattern levels",
    rules((size) => rule({ pattern: `${"(".repeat(size)}${MARKER}${")".repeat(size)}` })),
    100,
    "rule",
    "off",
  ],
  ["Glob characters", rules((size) => rule({ args: `${"{marker,".padEnd(size - 1, "x")}}` })), 1024, "rule", "off"],
  ["Glob alternatives", rules((size) => rule({ args: `{${[...Array(size - 1).keys()]},marker}` })), 100, "rule", "off"],
  [
    "Hook input bytes (no limit)",
    (size) =>
      guard([rule({ on: "write", content: "BUG" })], "Write", { file_path: "a.ts", content: `${lines(size)}BUG` }),
    10 * MB,
    "rule",
    "rule",
  ],
  ["Reply characters", (size) => review({ "a.ts": "1;\n" }, "PASS\n".padEnd(size, "Fine. ")), 1e6, "PASS", "UNCERTAIN"],
  ["Changed files", (size) => review(manyFiles(size)), 2000, "PASS", "not covered"],
  ["Bytes of a file with one changed line", oneLineChanged, 4 * MB, "PASS", "not covered"],
  ["Calls for one diff", (size) => review({ "a.ts": lines(size * 75_000) }), 8, "PASS", "not covered"],
];

const rows: Row[] = [];
for (const [name, trial, size, ...outcomes] of limits) {
  for (const [past, expected] of outcomes.entries()) {
    const row = await trial(size + past);
    if (row.Outcome !== expected) process.exitCode = 1;
    rows.push({ Limit: name, Size: (size + past).toLocaleString("en"), Expected: expected, ...row });
  }
}
await codex.close();
printTable(`Limits, with ${HEAP_MB} MB of heap and ${SECONDS} s`, rows);

async function guard(settings: object | string, tool: "Bash" | "Write", input: object): Promise<Row> {
  const text = typeof settings === "string" ? settings : JSON.stringify(settings);
  const sandbox = createSandbox({ ".reflex/reflex.json": text });
  const call = JSON.stringify(buildToolInput("PreToolUse", tool, input, { cwd: sandbox.cwd }));
  return capped(sandbox, ["in-process/hooks.cjs"], call, ({ hookSpecificOutput, systemMessage = "" }) => {
    const reason: string = hookSpecificOutput?.permissionDecisionReason ?? "";
    if (reason) return reason.includes("[marker]") ? "rule" : "refused";
    return systemMessage.includes(" off") ? "off" : "let through";
  });
}

function review(changed: Record<string, string>, reply = "PASS", committed = {}): Promise<Row> {
  const sandbox = createSandbox(committed);
  sandbox.write(changed);
  codex.script = reply;
  return capped(sandbox, ["cli.mjs", "review", "--json"], "", ({ verdict, notCovered }) =>
    notCovered.length > 0 && verdict !== "PASS" ? "not covered" : verdict,
  );
}

function oneLineChanged(size: number): Promise<Row> {
  return review({ "a.ts": `${lines(size - 3)}\n2\n` }, "PASS", { "a.ts": `${lines(size - 3)}\n1\n` });
}

async function capped(
  sandbox: Sandbox,
  [script = "", ...args]: string[],
  input: string,
  outcomeOf: (answer: ReturnType<typeof JSON.parse>) => string,
): Promise<Row> {
  const { cwd, home } = sandbox;
  const peak = `process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;
  const { stdout, stderr, durationMs, signal } = await execa(
    process.execPath,
    [`--max-old-space-size=${HEAP_MB}`, `--import=data:text/javascript,${peak}`, join(plugin, "dist", script), ...args],
    {
      cwd,
      env: sandbox.env({ ...codex.env, HOME: home, CLAUDE_PROJECT_DIR: cwd }),
      extendEnv: false,
      input,
      timeout: SECONDS * 1000,
      killSignal: "SIGKILL",
      reject: false,
    },
  );
  sandbox.remove();
  return {
    Outcome: signal ? "past the cap" : outcomeOf(JSON.parse(stdout || "{}")),
    ms: Math.round(durationMs),
    "Peak MB": Math.round(Number(stderr.split("\n").at(-1)) / 1024),
  };
}
