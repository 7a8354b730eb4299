import fc from "fast-check";

const fuzzSeconds = Number(process.env.FUZZ_SECONDS ?? 0);

// Property tests are seeded and quick; `pnpm fuzz` runs the same ones on fresh seeds until the time is up.
fc.configureGlobal(
  fuzzSeconds > 0
    ? { numRuns: Number.POSITIVE_INFINITY, interruptAfterTimeLimit: fuzzSeconds * 1000 }
    : { seed: 20270102, numRuns: 200 },
);
