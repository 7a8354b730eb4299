import { readFile, rm, writeFile } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { divertStdout } from "../node/divert.ts";
import { refuseOldNode } from "../node/old-node.ts";
import { asScript, codeName, toProgram } from "./cached-program.ts";
import { cachedSdk } from "./cached-sdk.ts";

export interface BundleOptions {
  root: string;
  entry: string;
  outdir: string;
  /** What to call the hooks in a message to the user. */
  name: string;
  external?: readonly string[];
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

export const scriptName = ({ compileCache }: Pick<BundleOptions, "compileCache">): string =>
  compileCache ? "hooks.cjs" : "hooks.mjs";

// Bundled CommonJS packages still call `require` for Node's own modules. Most bundles never do, so it is made late.
const requireShim = `const require = process.getBuiltinModule
  ? (id) => process.getBuiltinModule(id) ?? process.getBuiltinModule("node:module").createRequire(import.meta.url)(id)
  : (await import("node:module")).createRequire(import.meta.url);`;

/**
 * Bundles the entry into a program in `outdir` that needs nothing but Node. Sessions that are open run that
 * file on their next event, so the former one is put back if `verify` throws.
 */
export async function bundle<T>(options: BundleOptions, verify: () => T): Promise<{ metafile: Metafile; verified: T }> {
  const { root, entry, outdir, name, compileCache } = options;
  const { entryPoints, plugins = [], banner, ...overrides }: import("esbuild").BuildOptions = options.esbuild ?? {};
  const { build } = await loadEsbuild();
  const entryPath = resolve(root, entry);
  const preamble = [banner?.js, requireShim].filter(Boolean).join("\n");
  const checkNode = `(${refuseOldNode})(require("fs"), ${JSON.stringify(name)});`;
  const common = {
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    logLevel: "silent",
    ...overrides,
    external: [...(options.external ?? []), ...(overrides.external ?? [])],
    absWorkingDir: root,
    outdir,
    bundle: true,
    format: "esm",
    outExtension: { ".js": ".mjs" },
    banner: { js: preamble },
    metafile: true,
    plugins,
  } satisfies import("esbuild").BuildOptions;
  const sdk = compileCache === undefined ? [cachedSdk(dirname(entryPath))] : [];
  const hooks = {
    ...common,
    banner: { js: `${preamble}\n${checkNode}` },
    entryPoints: { hooks: "reflexkit:main" },
    plugins: [entryPlugin(entryPath), mainPlugin(entryPath), ...sdk, ...plugins],
  };

  const [script, codeFile] = [resolve(root, outdir, scriptName(options)), resolve(root, outdir, codeName)];
  const restore = await backUp([script, codeFile]);
  const others = entryPoints ? [await build({ ...common, entryPoints })] : [];
  const main = await build({ ...(compileCache ? asScript({ ...hooks, banner }) : hooks), metafile: true });
  if (compileCache) {
    const cacheName = portablePath(root, outdir).replace(/\W/g, "-");
    const head = `${banner?.js ?? ""}\n${checkNode}`;
    const { code, launcher } = toProgram(await readFile(script, "utf8"), head, cacheName);
    await writeFile(codeFile, code);
    await writeFile(script, launcher);
  }
  try {
    return { metafile: mergeMetafiles([main, ...others].map(({ metafile }) => metafile)), verified: verify() };
  } catch (error) {
    await restore();
    throw error;
  }
}

export const mergeMetafiles = (all: Metafile[]): Metafile => ({
  inputs: Object.assign({}, ...all.map(({ inputs }) => inputs)),
  outputs: Object.assign({}, ...all.map(({ outputs }) => outputs)),
});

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
