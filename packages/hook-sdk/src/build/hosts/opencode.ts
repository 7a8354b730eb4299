import { dirname, resolve } from "node:path";
import { type BundleOptions, entryPlugin, loadEsbuild, type Metafile } from "../bundle.ts";

const sources = {
  // An entry that calls `serve` hands its hooks over instead.
  "@reflexkit/hook-sdk/node": `export * from "@reflexkit/hook-sdk/node";
    export let served;
    export async function serve(hooks) { served ??= hooks; }`,
  "reflexkit:describe": `export { serve } from "@reflexkit/hook-sdk/node";`,
  "reflexkit:main": `import { toOpenCodePlugin } from "@reflexkit/hook-sdk/opencode";
    import { serve } from "reflexkit:describe";
    import { served } from "@reflexkit/hook-sdk/node";
    import * as entry from "reflexkit:entry";
    const hooks = entry.default ?? served;
    if (process.argv.includes("--describe")) await serve(hooks);
    export const Hooks = toOpenCodePlugin(hooks);`,
} as Record<string, string>;

/** Bundles the entry as a module whose only export is an OpenCode plugin. */
export async function bundleForOpenCode(options: BundleOptions, script: string): Promise<Metafile> {
  const { entryPoints, plugins = [], ...overrides }: import("esbuild").BuildOptions = options.esbuild ?? {};
  const entry = resolve(options.root, options.entry);
  const main: import("esbuild").Plugin = {
    name: "reflexkit-opencode",
    setup(build) {
      build.onResolve({ filter: /^reflexkit:|^@reflexkit\/hook-sdk\/node$/ }, ({ path, importer, namespace }) =>
        namespace === "reflexkit" && importer !== "reflexkit:main" ? undefined : { path, namespace: "reflexkit" },
      );
      build.onLoad({ filter: /./, namespace: "reflexkit" }, ({ path }) => ({
        contents: sources[path],
        resolveDir: dirname(entry),
      }));
    },
  };
  const { metafile } = await (await loadEsbuild()).build({
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    logLevel: "silent",
    ...overrides,
    external: [...(options.external ?? []), ...(overrides.external ?? [])],
    absWorkingDir: options.root,
    entryPoints: ["reflexkit:main"],
    outfile: script,
    bundle: true,
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: `${overrides.banner?.js ?? ""}\nconst require = (await import("node:module")).createRequire(import.meta.url);`,
    },
    format: "esm",
    metafile: true,
    plugins: [entryPlugin(entry), main, ...plugins],
  });
  return metafile;
}
