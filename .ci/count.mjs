import { readFileSync } from "node:fs";

const [status, ...files] = process.argv.slice(2);
const reports = files.map((file) => JSON.parse(readFileSync(file, "utf8")));
const total = (key) => reports.reduce((sum, report) => sum + report[key], 0);

// Lint, types, the build or a test file's own set-up can fail with no failed test; that counts as one failure.
const failed = Math.max(total("numFailedTests"), status === "0" ? 0 : 1);
const skipped = total("numPendingTests");
console.log(`${total("numPassedTests")} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`);
