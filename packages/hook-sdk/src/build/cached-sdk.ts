import type { Plugin } from "esbuild";
import * as core from "../index.ts";
import * as node from "../node/index.ts";
import { requireBuiltins } from "./cached-program.ts";
import { loadScript, toScript } from "./code-cache.ts";

const imports = `import * as core from "@reflexkit/hook-sdk"; import * as node from "@reflexkit/hook-sdk/node";`;

/** Puts this package's own code into the bundle as a cached script. The author's code stays an ordinary module. */
export const cachedSdk = (resolveDir: string): Plugin => ({
  name: "reflexkit-runtime",
  setup(build) {
    build.onResolve({ filter: /^@reflexkit\/hook-sdk(\/node)?$/ }, () => ({ path: "runtime", namespace: "hook-sdk" }));
    build.onLoad({ filter: /./, namespace: "hook-sdk" }, async () => {
      const { outputFiles } = await build.esbuild.build({
        stdin: { contents: `${imports} give({ ...core, ...node });`, resolveDir },
        bundle: true,
        format: "esm",
        platform: "node",
        target: "node20",
        minify: true,
        write: false,
        logLevel: "silent",
        plugins: [requireBuiltins],
      });
      const source = toScript(outputFiles[0]?.text ?? "", "require, give");
      // Named by its hash, since hooks that were built with other versions share the folder.
      const name = `hook-sdk-${source.slice(2, 12)}`;
      return {
        contents: `let api;
          await (${loadScript})(${JSON.stringify(source)}, "${name}")(require, (given) => { api = given; });
          export const { ${Object.keys({ ...core, ...node }).join(", ")} } = api;`,
      };
    });
  },
});
