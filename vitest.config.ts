import { defineConfig } from "vitest/config";

// Many tests start a real agent; the limit only ends a hang.
const timeout = 180_000 + Number(process.env.FUZZ_SECONDS ?? 0) * 1000;

const named = (suffix: string) => [`{packages,apps}/*/test/**/*${suffix}`, `test/**/*${suffix}`];
const integration = named(".integration.test.ts");
const agents = named(".agents.test.ts");

export default defineConfig({
  // Tests import the libraries' source, so that a stale build cannot pass for it.
  ssr: { resolve: { conditions: ["@reflexkit/source", "node"] } },
  test: {
    setupFiles: ["test/support/fast-check.ts"],
    testTimeout: timeout,
    hookTimeout: timeout,
    projects: [
      { extends: true, test: { name: "unit", include: named(".test.ts"), exclude: [...integration, ...agents] } },
      { extends: true, test: { name: "integration", include: integration } },
      { extends: true, test: { name: "agents", include: agents } },
    ],
  },
});
