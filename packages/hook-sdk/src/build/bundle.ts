import { readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { divertStdout } from "../node/divert.ts";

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
const chunkFolder = "chunks";

// Bundled CommonJS packages still call `require` for Node's own modules.
const loadModuleApi = '(process.getBuiltinModule?.("node:module") ?? (await import("node:module")))';
const requireShim = `const require = ${loadModuleApi}.createRequire(import.meta.url);`;

// Node caches only what is loaded after this call. The plugin's data folder, unlike the default, is private.
const launcher = `const data = process.env.CLAUDE_PLUGIN_DATA;
if (data) ${loadModuleApi}.enableCompileCache?.(\`\${data}/compile-cache\`);
await import("./hooks.main.mjs");
`;

/** Bundles the entry into `outdir/hooks.mjs`, a program that needs nothing but Node. */
export async function bundle(options: BundleOptions): Promise<Metafile> {
  const { root, entry, outdir, splitting = false, compileCache = false } = options;
  const { entryPoints, plugins = [], banner, ...overrides }: import("esbuild").BuildOptions = options.esbuild ?? {};
  const { build } = await loadEsbuild();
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
    plugins: [entryPlugin(resolve(root, entry)), mainPlugin(resolve(root, entry)), ...plugins],
  });
  if (compileCache) await writeFile(resolve(root, outdir, scriptName), launcher);
  await removeStaleChunks(root, outdir, metafile);
  return metafile;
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
