// Times each hook event and each CLI command of the built plugin as a whole process, on usual and ten-times-large input.
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { buildInput, buildToolInput, createSandbox } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { median, printTable, type Row } from "../../../bench/measure.ts";
import { manyRules, setups } from "./setups.ts";

const ROUNDS = 5;
const plugin = setups.plugin.plugins[0] ?? "";
const codex = await scriptedCodex();
const rows = new Map<string, Row>();

for (const [label, scale] of Object.entries({ Usual: 1, "Ten times": 10 })) await measureAt(label, scale);
await codex.close();
printTable("Hook events and commands: median ms and peak MB", [...rows.values()]);

async function measureAt(label: string, scale: number): Promise<void> {
  const source = (round: number) => `export const value = ${round};\n`.repeat(100 * scale);
  const sandbox = createSandbox({
    ...Object.fromEntries(
      Array.from({ length: 1000 * scale }, (_, index) => [`src/${index % 50}/${index}.ts`, "1;\n"]),
    ),
    ".reflex/reflex.json": JSON.stringify({ rules: manyRules.slice(0, 100 * scale) }),
    "../.config/reflexkit/reflex.json": JSON.stringify({ review: { quietSeconds: 0, intervalSeconds: 0 } }),
    // The hooks' code cache grows on a random run in eight. The first round stands in for those, and is not counted.
    "../peak.cjs": `if (process.env.ROUND === "0") Math.random = () => 0;
      process.on("exit", () => require("fs").writeFileSync(__dirname + "/peak", "" + process.resourceUsage().maxRSS));`,
  });
  const { cwd, home } = sandbox;
  const transcript_path = join(home, ".claude/projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"), "session.jsonl");
  writeTranscript(transcript_path, cwd, 100 * scale);
  const data = join(home, ".claude/plugins/data/reflex-reflexkit");
  const env = sandbox.env({
    ...codex.env,
    HOME: home,
    CLAUDE_PLUGIN_ROOT: plugin,
    CLAUDE_PLUGIN_DATA: data,
    CLAUDE_PROJECT_DIR: cwd,
  });

  const readings = new Map<string, { ms: number; mb: number }[]>();
  const run = async (name: string, args: string[], input = "") => {
    const options = { cwd, env, extendEnv: false, input, reject: false };
    const { durationMs, exitCode, stderr } = await execa(
      process.execPath,
      ["-r", join(home, "peak.cjs"), ...args],
      options,
    );
    if (exitCode !== 0) throw new Error(`${name} ended with ${exitCode}: ${stderr}`);
    const mb = Number(readFileSync(join(home, "peak"), "utf8")) / 1024;
    if (env.ROUND !== "0") readings.set(name, [...(readings.get(name) ?? []), { ms: durationMs, mb }]);
  };
  const hook = (name: string, input: object, lane = "wait", script = "dist/hooks.cjs") =>
    run(
      name,
      [join(plugin, script), `--lane=${lane}`],
      JSON.stringify({ ...input, cwd, transcript_path, session_id: "s" }),
    );
  const guard = (name: string, input: object) => hook(name, input, "wait", "dist/in-process/hooks.cjs");
  const cli = (name: string, ...args: string[]) =>
    run(`\`${name}\``, [join(plugin, "dist/cli.mjs"), ...name.split(" "), ...args]);

  const command = "npm test 2>&1 | tail -20 && ".repeat(3 * scale).concat("ls");
  const file_path = join(cwd, "src/edited.ts");
  for (let round = 0; round <= ROUNDS; round++) {
    env.ROUND = String(round);
    const text = `Step ${round} of the plan. `.repeat(20 * scale);
    await run("Node alone", ["-e", ""]);
    await hook("SessionStart", buildInput("SessionStart"));
    await hook("UserPromptSubmit", buildInput("UserPromptSubmit", { prompt: text }));
    await guard("PreToolUse, Read, mods off", buildToolInput("PreToolUse", "Read", { file_path }));
    await guard("PreToolUse, Bash, mods off", buildToolInput("PreToolUse", "Bash", { command }));
    await hook("SubagentStart", buildInput("SubagentStart"));
    await hook("Stop, nothing changed", buildInput("Stop"));
    await hook("UserPromptSubmit", buildInput("UserPromptSubmit", { prompt: text }));
    writeFileSync(file_path, source(round));
    await hook(
      "PostToolUse, edit (background, Codex)",
      buildToolInput("PostToolUse", "Write", { file_path, content: source(round) }),
      "background",
    );
    await hook(
      "PostToolUse, thought (Codex)",
      buildToolInput("PostToolUse", "mcp__sequential-thinking__think", { thought: text }),
    );
    const failure = buildToolInput("PostToolUseFailure", "Bash", { command: `make ${"a".repeat(round + 1)}` });
    await hook("PostToolUseFailure (background, Codex)", { ...failure, error: text }, "background");
    await hook("PreCompact (Codex)", buildInput("PreCompact"));
    writeFileSync(file_path, source(round + 100));
    await hook("Stop, a change to review (Codex)", buildInput("Stop"));
    await hook("Interrupt", buildInput("Interrupt"));
    await hook("SessionEnd", buildInput("SessionEnd"));

    await cli("explain", command);
    await cli("rules add", "--dry-run", JSON.stringify({ ...manyRules[0], name: "new" }));
    writeFileSync(file_path, source(round + 200));
    for (const name of ["status", "check", "rules", "log", "findings", "review", "doctor", "schema"]) await cli(name);
    if (round === 1) for (const name of ["replay", "corrections"]) await cli(name);
  }

  for (const [name, values] of readings) {
    const figures = {
      [`${label}, ms`]: median(values.map(({ ms }) => ms)),
      [`${label}, MB`]: Math.max(...values.map(({ mb }) => mb)),
    };
    const rounded = Object.entries(figures).map(([column, figure]) => [column, Math.round(figure)]);
    rows.set(name, { "Event or command": name, ...rows.get(name), ...Object.fromEntries(rounded) });
  }
  sandbox.remove();
}

/** Each call comes with a 2 kB result and 8 kB of bookkeeping, as in a real transcript. One in fifty is held. */
function writeTranscript(path: string, cwd: string, megabytes: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "w");
  for (let index = 0, bytes = 0; bytes < megabytes * 1e6; index++) {
    const id = `toolu_${index}`;
    const command = index % 50 === 0 ? "cat .env" : `grep -n "name${index}" src/${index % 50}/${index}.ts | head`;
    const row = (type: string, block: object) => ({
      type,
      cwd,
      timestamp: new Date(1e12 + index).toISOString(),
      message: { content: [block] },
    });
    const lines = [
      row("assistant", { type: "tool_use", id, name: "Bash", input: { command } }),
      row("user", { type: "tool_result", tool_use_id: id, content: "a line of output\n".repeat(120) }),
      { type: "api-request-blob", message: "x".repeat(8000) },
    ];
    bytes += writeSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  }
  closeSync(file);
}
