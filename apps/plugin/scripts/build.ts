// Builds the committed bundle. `--check` only compares it, and `--out FOLDER` writes a whole copy of the plugin there.
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { generate } from "./generate.ts";

const GENERATED = ["dist", "hooks"];

const plugin = join(import.meta.dirname, "..");
const { check, out } = parseArgs({ options: { check: { type: "boolean" }, out: { type: "string" } } }).values;

// Built aside, so that a failure or a check leaves the committed bundle alone.
const staging = mkdtempSync(join(plugin, ".build-"));
try {
  await generate(staging);
  if (check) reportStaleFiles();
  else install(out ?? plugin);
} finally {
  rmSync(staging, { recursive: true });
}

function install(target: string): void {
  for (const name of out ? [...manifest.files, "package.json", "README.md", "LICENSE"] : GENERATED) {
    const isGenerated = GENERATED.includes(name);
    if (isGenerated) rmSync(join(target, name), { recursive: true, force: true });
    cpSync(join(isGenerated ? staging : plugin, name), join(target, name), { recursive: true });
  }
}

function reportStaleFiles(): void {
  const contentOf = (path: string) => existsSync(path) && readFileSync(path, "utf8");
  const stale = [...new Set([staging, plugin].flatMap(generatedFilesIn))].filter(
    (file) => contentOf(join(staging, file)) !== contentOf(join(plugin, file)),
  );
  if (stale.length === 0) return;
  console.error(`The plugin's bundle is stale. Run \`pnpm build\` and commit the result.\n${stale.join("\n")}`);
  process.exitCode = 1;
}

function generatedFilesIn(root: string): string[] {
  return GENERATED.filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
}
