import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkCommand } from "cc-safety-net/api";
import { buildSync } from "esbuild";
import { interleave, measure, printTable, round } from "../../../bench/measure.ts";
import { createLoader, decide } from "../dist/index.js";
import { nodeFiles } from "../dist/node.js";

const home = mkdtempSync(join(tmpdir(), "rule-engine-bench-"));
const bash = (command: string) => ({ tool: "Bash", input: { command } });
const LINE = "git add -A && npm test 2>&1 | tail -40";
const script = (bytes: number) => `${LINE}\n`.repeat(bytes / (LINE.length + 1));

/** A project with this many rules: a third each by pattern, command and path. */
function project(count: number): string {
  const folder = join(home, `app-${count}`);
  for (const name of [".git", ".reflex", "src"]) mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, "src/index.ts"), "");
  const rules = Array.from({ length: count }, (_, index) => ({
    name: `rule-${index}`,
    ...[
      { on: "bash", pattern: `.*deploy-${index} .*--prod.*` },
      { on: "bash", command: `git task-${index}`, flags: ["--force"] },
      { on: ["read", "write"], path: `src/generated-${index}/**` },
    ][index % 3],
    action: "reject",
    message: "Use the release script instead.",
  }));
  if (count > 0) writeFileSync(join(folder, ".reflex/reflex.json"), JSON.stringify({ rules }, null, 2));
  return folder;
}

const loaderOf = (count: number) => createLoader({ files: nodeFiles, folder: project(count), env: { HOME: home } });

for (const count of [0, 1000, 5000]) {
  const load = loaderOf(count);
  const policy = await load();
  await measure(`One decision, warm, with the default packs and ${count} rules`, {
    Read: () => decide({ tool: "Read", input: { file_path: "src/index.ts" } }, policy),
    Bash: () => decide(bash(LINE), policy),
    PowerShell: () => decide({ tool: "PowerShell", input: { command: LINE } }, policy),
    "Bash that deletes a folder": () => decide(bash("rm -rf dist"), policy),
    "Bash that is stopped": () => decide(bash("cd api && git reset --hard"), policy),
  });
}

// It looks for its own settings in the home folder.
process.env.HOME = home;
await measure("cc-safety-net on the same commands, warm", {
  Bash: () => checkCommand({ command: LINE, cwd: join(home, "app-0") }),
  "Bash that deletes a folder": () => checkCommand({ command: "rm -rf dist", cwd: join(home, "app-0") }),
});

const policy = await loaderOf(1000)();
await measure(
  "One decision by the command's length, with 1,000 rules",
  Object.fromEntries([10, 100, 1000].map((size) => [`${size} KB`, () => decide(bash(script(size * 1000)), policy)])),
);

const hook = join(home, "hook/main.mjs");
buildSync({
  stdin: {
    resolveDir: fileURLToPath(new URL("../dist", import.meta.url)),
    contents: `
      import { createLoader, decide } from "./index.js";
      import { fileCache, nodeFiles } from "./node.js";
      const [folder, cached] = process.argv.slice(2);
      const cache = cached && fileCache(folder + "/.git/cache", "1");
      const policy = await createLoader({ files: nodeFiles, folder, env: process.env, cache })();
      await decide(${JSON.stringify(bash(LINE))}, policy);`,
  },
  outdir: join(home, "hook"),
  entryNames: "main",
  logLevel: "error",
  outExtension: { ".js": ".mjs" },
  ...{ bundle: true, splitting: true, minify: true, format: "esm", platform: "node", mainFields: ["module", "main"] },
});
const timed =
  (...args: string[]) =>
  () => {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, args, { env: { HOME: home } });
    if (status !== 0) throw new Error(String(stderr));
    return performance.now() - start;
  };
const cold = await interleave(15, {
  "Node alone": timed("-e", ""),
  "Default packs": timed(hook, project(0)),
  "1,000 rules, cached": timed(hook, project(1000), "cached"),
  "1,000 rules, first call after a change": timed(hook, project(1000)),
});
printTable(
  "One decision in a fresh process, bundled",
  Object.entries(cold).map(([job, time]) => ({ Job: job, "Median ms": round(time) })),
);
rmSync(home, { recursive: true });
