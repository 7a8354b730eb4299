// Builds the committed bundles of both plugins. `--check` only compares them. `--out FOLDER` writes a whole copy of the
// plugin there, and one of the mod into the folder `mod` beside it.
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { AGENT_MANIFESTS } from "./agents.ts";
import { generate } from "./generate.ts";

const GENERATED = ["plugin/dist", "plugin/hooks", "mod/dist", "mod/hooks", "mod/.claude-plugin/plugin.json"].concat(
  Object.values(AGENT_MANIFESTS).map((file) => `plugin/${file}`),
);
const WRITTEN = [...manifest.files, "package.json", "README.md", "LICENSE"]
  .map((name) => `plugin/${name}`)
  .filter((path) => !GENERATED.includes(path))
  .concat("mod/.claude-plugin/icon.png", "mod/README.md", "mod/LICENSE");

const apps = join(import.meta.dirname, "../..");
const { check, out } = parseArgs({ options: { check: { type: "boolean" }, out: { type: "string" } } }).values;

// Built aside, so that a failure or a check leaves the committed bundles alone.
const staging = mkdtempSync(join(apps, "plugin/.build-"));
try {
  await generate(staging);
  if (check) reportStaleFiles();
  else install();
} finally {
  rmSync(staging, { recursive: true });
}

function install(): void {
  const targetOf = (path: string) => (out ? join(out, "..", path.replace(/^plugin/, basename(out))) : join(apps, path));
  for (const path of GENERATED) {
    rmSync(targetOf(path), { recursive: true, force: true });
    cpSync(join(staging, path), targetOf(path), { recursive: true });
  }
  if (out) for (const path of WRITTEN) cpSync(join(apps, path), targetOf(path), { recursive: true });
}

function reportStaleFiles(): void {
  const contentOf = (path: string) => existsSync(path) && readFileSync(path, "utf8");
  const stale = [...new Set([staging, apps].flatMap(generatedFilesIn))].filter(
    (file) => contentOf(join(staging, file)) !== contentOf(join(apps, file)),
  );
  if (stale.length === 0) return;
  console.error(`The plugins' bundles are stale. Run \`pnpm build\` and commit the result.\n${stale.join("\n")}`);
  process.exitCode = 1;
}

function generatedFilesIn(root: string): string[] {
  const filesAt = (path: string): string[] =>
    statSync(join(root, path)).isFile()
      ? [path]
      : readdirSync(join(root, path)).flatMap((name) => filesAt(join(path, name)));
  return GENERATED.filter((path) => existsSync(join(root, path))).flatMap(filesAt);
}
