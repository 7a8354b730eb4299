import { isBuiltin } from "node:module";
import type { BuildOptions, Plugin } from "esbuild";
import { loadScript, toScript } from "./code-cache.ts";

export const codeName = "hooks.code.js";

/** A script cannot import, so Node's own modules are required. That also loads less of them. */
export const requireBuiltins: Plugin = {
  name: "reflexkit-builtins",
  setup(build) {
    build.onResolve({ filter: /^[^.]/ }, ({ path, kind }) =>
      isBuiltin(path) && kind !== "require-call" ? { path, namespace: "builtin" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

/** Changes a build so that its whole output can become a cached script. */
export const asScript = (options: BuildOptions): BuildOptions => ({
  ...options,
  outExtension: { ".js": ".cjs" },
  define: { ...options.define, "import.meta": "importMeta" },
  // For `toAscii`: esbuild leaves the text of a tagged template as it is.
  supported: { ...options.supported, "template-literal": false },
  plugins: [requireBuiltins, ...(options.plugins ?? [])],
});

/** The code of such a build, and the CommonJS file that starts it. Node 20 takes 3 ms longer to start an ES module. */
export const toProgram = (code: string, banner: string, cacheName: string) => ({
  code: toScript(toAscii(code), "require, importMeta"),
  launcher: `${banner}
const source = require("node:fs").readFileSync(__dirname + "/${codeName}", "utf8");
(${loadScript})(source, ${JSON.stringify(cacheName)})(require, {
  get url() { return require("node:url").pathToFileURL(__filename).href; },
  filename: __filename,
  dirname: __dirname,
  main: require.main === module,
});
`,
});

/** One wider character makes Node take ten times as long to read the file. esbuild leaves them in regular expressions. */
const toAscii = (code: string): string =>
  code.replace(/\\[ -~]|\\?([\u0080-\uffff])/g, (text, wide?: string) =>
    wide ? `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}` : text,
  );
