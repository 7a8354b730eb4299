import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, it } from "vitest";

it("bundles without Node's modules, and loads no dependency until a file or a shell call needs it", async () => {
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL("../src/index.ts", import.meta.url))],
    ...{ bundle: true, write: false, metafile: true, platform: "neutral", mainFields: ["module", "main"] },
    conditions: ["@reflexkit/source"],
  });
  const loaded = new Set(Object.keys(metafile.inputs).filter((path) => path.endsWith("src/index.ts")));
  expect(loaded.size).toBe(1);
  for (const path of loaded) {
    for (const { kind, path: next, external } of metafile.inputs[path].imports) {
      if (kind !== "dynamic-import" && !external) loaded.add(next);
    }
  }
  expect([...loaded].filter((path) => path.includes("node_modules"))).toEqual([]);
});
