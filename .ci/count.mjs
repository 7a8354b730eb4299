import { existsSync, readFileSync } from "node:fs";

const [reportFile, status] = process.argv.slice(2);
const report = existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, "utf8")) : {};
const { numPassedTests = 0, numFailedTests = 0, numPendingTests = 0 } = report;

// Lint, types, the build or a test file's own set-up can fail with no failed test; that counts as one failure.
const failed = status === "0" ? numFailedTests : Math.max(numFailedTests, 1);
console.log(`${numPassedTests} passed, ${failed} failed${numPendingTests ? `, ${numPendingTests} skipped` : ""}`);
