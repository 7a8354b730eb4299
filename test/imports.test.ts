import { posix } from "node:path";
import { build } from "esbuild";
import ts from "typescript";
import { expect, test } from "vitest";
import { filesMatching, libraries, read, root } from "./support/repository.ts";

const importsOf = (file) =>
  ts
    .preProcessFile(read(file))
    .importedFiles.map(({ fileName }) =>
      fileName.startsWith(".") ? posix.join(posix.dirname(file), fileName) : fileName,
    );
const importsUnder = (folder) => filesMatching(`${folder}/*.ts`).flatMap(importsOf);

const MAY_IMPORT = {
  worktree: ["secrets"],
  guard: ["hook-sdk", "rule-engine", "secrets", "session-store", "worktree"],
  "review-gate": ["secrets", "session-store", "verdict-parser", "worktree"],
};

test.each(libraries)("%s builds only on the libraries that the architecture allows", (library) => {
  const others = importsUnder(`packages/${library}/src`)
    .map((path) => /^(?:@reflexkit|packages|apps)\/([^/]+)/.exec(path)?.[1])
    .filter((name) => name && name !== library);
  expect(others.filter((name) => !MAY_IMPORT[library]?.includes(name))).toEqual([]);
});

test.each(["hook-sdk", "session-store", "rule-engine", "verdict-parser", "secrets", "guard"])(
  "the core of %s needs nothing of Node",
  async (library) => {
    const { metafile } = await build({
      entryPoints: [`packages/${library}/src/index.ts`],
      absWorkingDir: root,
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      platform: "neutral",
      mainFields: ["module", "main"],
      conditions: ["@reflexkit/source"],
      external: ["node:*"],
    });
    expect(Object.values(metafile.outputs).flatMap(({ imports }) => imports)).toEqual([]);
  },
);

test.each(["review", "reflect"])("the plugin's %s imports no other feature, nor the wiring", (feature) => {
  const foreign = importsUnder(`apps/plugin/src/${feature}`).filter(
    (path) => /^apps\/plugin\/src\/(?:review|reflect|plugin|evidence)\b/.test(path) && !path.includes(`/${feature}/`),
  );
  expect(foreign).toEqual([]);
});

test("the plugin reaches the libraries through their public entries only", () => {
  expect(importsUnder("apps/plugin/src").filter((path) => path.startsWith("packages/"))).toEqual([]);
});

test.each(libraries)("the folders of %s depend on each other in one direction", (library) => {
  const source = `packages/${library}/src/`;
  const folderOf = (path) =>
    path.startsWith(source) ? /^[^/]+(?=\/)/.exec(path.slice(source.length))?.[0] : undefined;
  let edges = filesMatching(`${source}*.ts`)
    .flatMap((file) => importsOf(file).map((path) => [folderOf(file), folderOf(path)]))
    .filter(([from, to]) => from && to && from !== to);
  // Taking away every edge that is first or last on its paths leaves only those in a cycle.
  for (let before = 0; before !== edges.length; ) {
    before = edges.length;
    edges = edges.filter(
      ([from, to], _, all) => all.some((edge) => edge[0] === to) && all.some((edge) => edge[1] === from),
    );
  }
  expect([...new Set(edges.map((edge) => edge.join(" -> ")))]).toEqual([]);
});

test("the plugin only wires, so it stays under 800 lines", () => {
  const source = filesMatching("apps/plugin/src/*.ts").map(read).join("");
  expect(source.split("\n").length).toBeLessThan(800);
});
