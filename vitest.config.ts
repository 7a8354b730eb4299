import { defineConfig } from "vitest/config";

// Many tests start the real `claude` or `codex`; the limit only ends a hang.
const timeout = 180_000 + Number(process.env.FUZZ_SECONDS ?? 0) * 1000;

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    setupFiles: ["test/support/fast-check.ts"],
    testTimeout: timeout,
    hookTimeout: timeout,
  },
});
