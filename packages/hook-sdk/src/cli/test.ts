import { spawnSync } from "node:child_process";
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { loadEsbuild } from "../build/bundle.ts";

/** Runs TypeScript tests on any Node, also one that cannot strip types. Returns the exit code. */
export async function runTests(files: string[]): Promise<number> {
  const { build } = await loadEsbuild();
  // From here, the compiled tests still find the project's packages.
  const cache = resolve("node_modules", ".cache");
  await mkdir(cache, { recursive: true });
  const outdir = await mkdtemp(join(cache, "reflexkit-"));
  try {
    await build({
      entryPoints: files.map((file) => resolve(file)),
      entryNames: "[name]-[hash]",
      outdir,
      outExtension: { ".js": ".mjs" },
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      sourcemap: "inline",
      define: { "import.meta.main": "false" },
      logLevel: "silent",
    });
    const compiled = (await readdir(outdir)).map((name) => join(outdir, name));
    const flags = ["--enable-source-maps", "--test", "--test-reporter=spec"];
    return spawnSync(process.execPath, [...flags, ...compiled], { stdio: "inherit" }).status ?? 1;
  } finally {
    await rm(outdir, { recursive: true, force: true });
  }
}
