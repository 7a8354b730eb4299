import { createHash } from "node:crypto";
import type { Plugin } from "esbuild";
import * as core from "../index.ts";
import * as node from "../node/index.ts";

const imports = `import * as core from "@reflexkit/hook-sdk"; import * as node from "@reflexkit/hook-sdk/node";`;

/**
 * Puts this package's own code into the bundle as a script whose compiled form is kept between runs, which halves what
 * it adds to Node's start. Node's compile cache cannot do that: it leaves out functions, which V8 compiles on first call.
 */
export const cachedRuntime = (resolveDir: string): Plugin => ({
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
      });
      const source = `(async (give) => { "use strict"; ${outputFiles[0]?.text} })`;
      const hash = createHash("sha256").update(source).digest("hex").slice(0, 20);
      const names = Object.keys({ ...core, ...node }).join(", ");
      return {
        contents: `let api;
          await (${load})(${JSON.stringify(source)}, "${hash}")((given) => { api = given; });
          export const { ${names} } = api;`,
      };
    });
  },
});

/** Runs in the bundle, to which it is copied as text. A cache that cannot be used only costs time. */
function load(source: string, hash: string): unknown {
  const { XDG_CACHE_HOME, HOME, LOCALAPPDATA, NODE_DISABLE_COMPILE_CACHE } = process.env;
  const base = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && `${HOME}/.cache`);
  // A relative folder would lie in the project, and a clone must not be able to supply compiled code.
  const usable = base && /^(\/|\w:[\\/])/.test(base) && !NODE_DISABLE_COMPILE_CACHE && process.getBuiltinModule;
  if (!usable) return new Function(`return ${source}`)();

  const fs = process.getBuiltinModule("node:fs");
  const path = `${base}/reflexkit/${hash}-${process.version}-${process.arch}`;
  let cachedData: Buffer | undefined;
  try {
    cachedData = fs.readFileSync(path);
  } catch {}
  const script = new (process.getBuiltinModule("node:vm").Script)(source, { cachedData, filename: "hook-sdk" });
  if (script.cachedDataRejected !== false && !process.argv.includes("--describe")) {
    process.once("exit", () => {
      try {
        fs.mkdirSync(`${base}/reflexkit`, { recursive: true, mode: 0o700 });
        fs.writeFileSync(`${path}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
        fs.renameSync(`${path}.${process.pid}`, path);
      } catch {}
    });
  }
  return script.runInThisContext();
}
