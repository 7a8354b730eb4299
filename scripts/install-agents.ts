// Installs what the *.agents.test.ts files need into .agents, which git ignores: about 1 GB that `pnpm check` can do without.
// Claude Code and Codex are dependencies of the workspace, because its other tests need them.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const dependencies = {
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@qwen-code/qwen-code": "0.35.1",
  "opencode-ai": "1.19.5",
  bun: "1.5.0",
  deno: "2.9.6",
};

const cwd = join(import.meta.dirname, "../.agents");
mkdirSync(cwd, { recursive: true });
writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, dependencies }, null, 2));
const npm = (...args: string[]) => execFileSync("npm", args, { cwd, stdio: "inherit" });
npm("install", "--ignore-scripts", "--no-audit", "--no-fund");
// These two put their program in place with a script.
npm("rebuild", "bun", "deno");

// The shells are not on npm. Without micromamba, install PowerShell and zsh in any other way.
const shells = join(cwd, "shells");
if (!existsSync(shells) && !spawnSync("micromamba", ["--version"]).error) {
  execFileSync("micromamba", ["create", "-y", "-p", shells, "-c", "conda-forge", "powershell=7.6.6", "zsh"], {
    stdio: "inherit",
  });
}
