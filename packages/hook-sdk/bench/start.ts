import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "@reflexkit/hook-sdk/build";
import { buildToolInput, createSandbox } from "@reflexkit/hook-sdk/testing";
import { interleave, printTable, round } from "../../../bench/measure.ts";

const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** What one hook, the same in each SDK, adds to the start of an empty ES module. */
export async function measureStart(rounds: number): Promise<void> {
  const { cwd, env } = createSandbox({ "bare.mjs": "", "package.json": "{}" }, { git: false });
  cpSync(path("fixtures"), cwd, { recursive: true });
  for (const [name, target] of Object.entries({
    "@reflexkit/hook-sdk": "..",
    "cc-hooks-ts": "../../../node_modules/cc-hooks-ts",
    "@goodfoot/claude-code-hooks": "../../../node_modules/@goodfoot/claude-code-hooks",
  })) {
    const link = join(cwd, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(path(target)), link);
  }

  const node = (args: string[], input = "") =>
    execFileSync(process.execPath, args, { cwd, env: env(), input, encoding: "utf8" });
  const { script } = await build({ root: cwd, entry: "reflexkit.mjs" });
  const peerCli = realpathSync(join(cwd, "node_modules/@goodfoot/claude-code-hooks/dist/cli.js"));
  node([peerCli, "-i", "goodfoot.ts", "-o", "peer/hooks.json"]);
  const peerBundle = readdirSync(join(cwd, "peer"), { recursive: true }).find((file) => `${file}`.endsWith(".mjs"));

  const input = JSON.stringify(buildToolInput("PreToolUse", "Bash", { command: "sudo make install" }));
  const time = (file: string) => () => {
    const start = performance.now();
    const output = node([file], input);
    if (file !== "bare.mjs" && !output.includes('"deny"')) throw new Error(`${file} did not deny the call`);
    return performance.now() - start;
  };
  const ms = await interleave(rounds, {
    bare: time("bare.mjs"),
    ours: time("reflexkit.mjs"),
    peer: time("cc-hooks-ts.mjs"),
    oursBuilt: time(script),
    peerBuilt: time(join("peer", String(peerBundle))),
  });

  const row = (Form: string, ours: number, Peer: string, peer: number) => ({
    Form,
    "hook-sdk adds, ms": round(ours - ms.bare),
    Peer,
    "Peer adds, ms": round(peer - ms.bare),
    Ratio: round((ours - ms.bare) / (peer - ms.bare)),
  });
  printTable(`hook-sdk: start-up, over Node's own ${round(ms.bare)} ms (median of ${rounds})`, [
    row("from node_modules", ms.ours, "cc-hooks-ts", ms.peer),
    row("built", ms.oursBuilt, "@goodfoot/claude-code-hooks", ms.peerBuilt),
  ]);
}
