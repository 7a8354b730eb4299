import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // Many tests start the real `claude` or `codex`; the limit only ends a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
