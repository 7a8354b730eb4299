import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { divertStdout } from "../node/divert.ts";
import { cachedRuntime } from "./cached-runtime.ts";

export interface BundleOptions {
  root: string;
  entry: string;
  outdir: string;
  splitting?: boolean;
  compileCache?: boolean;
  esbuild?: EsbuildOptions;
}

/** Options of esbuild's `build`. They are typed loosely, so that only those who build need esbuild. */
export interface EsbuildOptions {
  /** More programs to bundle beside the hooks, by output name. */
  entryPoints?: Record<string, string>;
  [option: string]: unknown;
}

/** The part of esbuild's metafile that says what went where. */
export interface Metafile {
  inputs: Record<string, { bytes: number }>;
  outputs: Record<string, { bytes: number; inputs: Record<string, { bytesInOutput: number }> }>;
}

export const scriptName = "hooks.mjs";
const mainName = "hooks.main.mjs";
const chunkFolder = "chunks";

// Bundled CommonJS packages still call `require` for Node's own modules. Most bundles never do, so it is made late.
const requireShim = `const require = process.getBuiltinModule
  ? (id) => process.getBuiltinModule("node:module").createRequire(import.meta.url)(id)
  : (await import("node:module")).createRequire(import.meta.url);`;

// Node caches only what is loaded after this call. The plugin's data folder, unlike the default, is private.
// Each update of the plugin adds entries and Node removes none, so the cache starts afresh every week.
const launcher = `const data = process.env.CLAUDE_PLUGIN_DATA;
const fs = process.getBuiltinModule?.("node:fs");
if (data && fs) {
  const cache = \`\${data}/compile-cache\`;
  try {
    if (Date.now() - fs.statSync(cache).mtimeMs > 7 * 86_400_000) fs.rmSync(cache, { recursive: true });
  } catch {}
  process.getBuiltinModule("node:module").enableCompileCache?.(cache);
}
await import("./${mainName}");
`;

/**
 * Bundles the entry into `outdir/hooks.mjs`, a program that needs nothing but Node. Sessions that are open run that
 * file on their next event, so the former one is put back if `verify` throws.
 */
export async function bundle<T>(options: BundleOptions, verify: () => T): Promise<{ metafile: Metafile; verified: T }> {
  const { root, entry, outdir, splitting = false, compileCache } = options;
  const { entryPoints, plugins = [], banner, ...overrides }: import("esbuild").BuildOptions = options.esbuild ?? {};
  const { build } = await loadEsbuild();
  const entryPath = resolve(root, entry);
  const runtime = compileCache === undefined ? [cachedRuntime(dirname(entryPath))] : [];
  const restore = await backUp([scriptName, mainName].map((name) => resolve(root, outdir, name)));
  const { metafile } = await build({
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    logLevel: "silent",
    ...overrides,
    absWorkingDir: root,
    entryPoints: { ...(entryPoints as object), [compileCache ? "hooks.main" : "hooks"]: "reflexkit:main" },
    outdir,
    bundle: true,
    format: "esm",
    outExtension: { ".js": ".mjs" },
    splitting,
    chunkNames: `${chunkFolder}/[name]-[hash]`,
    banner: { js: [banner?.js, requireShim].filter(Boolean).join("\n") },
    metafile: true,
    plugins: [entryPlugin(entryPath), mainPlugin(entryPath), ...runtime, ...plugins],
  });
  if (compileCache) await writeFile(resolve(root, outdir, scriptName), launcher);
  try {
    const verified = verify();
    await removeStaleChunks(root, outdir, metafile);
    return { metafile, verified };
  } catch (error) {
    await restore();
    throw error;
  }
}

async function backUp(paths: string[]): Promise<() => Promise<unknown>> {
  const saved = await Promise.all(paths.map(async (path) => ({ path, bytes: await readFile(path).catch(() => null) })));
  return () =>
    Promise.all(saved.map(({ path, bytes }) => (bytes ? writeFile(path, bytes) : rm(path, { force: true }))));
}

export async function loadEsbuild(): Promise<typeof import("esbuild")> {
  try {
    return await import("esbuild");
  } catch (cause) {
    throw new Error("This needs esbuild. Run: npm install --save-dev esbuild", { cause });
  }
}

export const portablePath = (root: string, path: string): string =>
  relative(root, resolve(root, path)).split(sep).join("/");

/** An entry that only calls `serve` would be dropped from a package that is marked `"sideEffects": false`. */
export const entryPlugin = (path: string): import("esbuild").Plugin => ({
  name: "reflexkit-entry",
  setup: (build) => build.onResolve({ filter: /^reflexkit:entry$/ }, () => ({ path, sideEffects: true })),
});

/** Serves the entry's default export, if it has one. Stdout is diverted before any of its code can print. */
function mainPlugin(entry: string): import("esbuild").Plugin {
  const sources: Record<string, string> = {
    divert: `(${divertStdout})();`,
    main: `import "reflexkit:divert";
      import { serve } from "@reflexkit/hook-sdk/node";
      import * as entry from "reflexkit:entry";
      if (entry.default) await serve(entry.default);`,
  };
  return {
    name: "reflexkit",
    setup(build) {
      build.onResolve({ filter: /^reflexkit:/ }, ({ path }) => ({
        path: path.slice("reflexkit:".length),
        namespace: "reflexkit",
      }));
      build.onLoad({ filter: /./, namespace: "reflexkit" }, ({ path }) => ({
        contents: sources[path],
        resolveDir: dirname(entry),
      }));
    },
  };
}

async function removeStaleChunks(root: string, outdir: string, { outputs }: Metafile): Promise<void> {
  const folder = resolve(root, outdir, chunkFolder);
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    if (/-[A-Z2-7]{8}\.mjs$/.test(name) && !(portablePath(root, path) in outputs)) await rm(path);
  }
}
