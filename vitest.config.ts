import { relative } from "node:path";
import { defineConfig } from "vitest/config";

// Many tests start a real agent; the limit only ends a hang.
const timeout = 180_000 + Number(process.env.FUZZ_SECONDS ?? 0) * 1000;

const root = import.meta.dirname;
// turbo runs each package's tests by themselves, from its folder, and keeps their report for .ci/run to count.
const folder = process.env.TURBO_HASH && (relative(root, process.cwd()) || ".");

const named = (suffix: string) =>
  (folder ? [folder] : ["{packages,apps}/*", "."]).map((at) => `${at}/test/**/*${suffix}`);
const integration = named(".integration.test.ts");
const agents = named(".agents.test.ts");

export default defineConfig({
  root,
  // Tests import the libraries' source, so that a stale build cannot pass for it.
  ssr: { resolve: { conditions: ["@reflexkit/source", "node"] } },
  test: {
    setupFiles: ["test/support/fast-check.ts"],
    testTimeout: timeout,
    hookTimeout: timeout,
    ...(folder && {
      reporters: ["default", "json"],
      outputFile: `${folder}/.reports/tests.json`,
      passWithNoTests: true,
    }),
    projects: [
      // Unit tests share their modules, since loading them again for each file would take longer than the tests.
      {
        extends: true,
        test: { name: "unit", include: named(".test.ts"), exclude: [...integration, ...agents], isolate: false },
      },
      { extends: true, test: { name: "integration", include: integration } },
      { extends: true, test: { name: "agents", include: agents } },
    ],
  },
});
