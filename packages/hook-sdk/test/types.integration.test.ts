import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageDir } from "./support/project.ts";

const dist = join(packageDir, "dist");

test("the type tests and the examples compile, and no event or field of the Agent SDK is missing", () => {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "-p", join(packageDir, "test-d")], { encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

test("the published types import no other package", () => {
  const types = readdirSync(dist).filter((name) => name.endsWith(".d.ts"));
  const text = types.map((name) => readFileSync(join(dist, name), "utf8")).join("\n");
  expect(types).toContain("index.d.ts");
  expect(text.match(/(?: from |import\()["'](?!\.|node:).*/g)).toBeNull();
});

test("installing adds no other package, and under 1 MB", () => {
  const manifest = JSON.parse(readFileSync(join(packageDir, "package.json"), "utf8"));
  const bytes = readdirSync(dist).reduce((sum, name) => sum + readFileSync(join(dist, name)).length, 0);
  expect(manifest.dependencies).toBeUndefined();
  expect(manifest.peerDependenciesMeta).toEqual({ esbuild: { optional: true } });
  expect(bytes).toBeLessThan(900_000);
});
