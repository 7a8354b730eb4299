import { writeSync } from "node:fs";
import { openStore } from "../../src/node.ts";

const [root, name, count, maxRecords] = process.argv.slice(2);
const log = openStore({ root })
  .project("/app")
  .log("events", { maxRecords: Number(maxRecords) });
for (let turn = 0; turn < Number(count); turn++) {
  await log.append({ name, turn, padding: "x".repeat(60) });
  // One byte for each acknowledged record.
  writeSync(1, ".");
}
