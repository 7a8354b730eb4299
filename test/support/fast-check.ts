import * as fc from "fast-check";

const fuzzSeconds = Number(process.env.FUZZ_SECONDS ?? 0);

// Property tests are seeded and quick; `pnpm fuzz` runs the same ones on fresh seeds until the time is up.
if (fuzzSeconds > 0) {
  fc.configureGlobal({ numRuns: Number.POSITIVE_INFINITY });
  fc.installGlobalPlugin(fc.interruptAfterTimeLimit(fuzzSeconds * 1000));
} else {
  fc.configureGlobal({ seed: 20270102, numRuns: 200 });
}
