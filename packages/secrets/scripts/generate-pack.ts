// Copies the table's rows that are closed to the agent into rule-engine, which imports no other package.
import { writeFileSync } from "node:fs";
import { PACK_FILE, packSource } from "./pack-source.ts";

writeFileSync(PACK_FILE, packSource());
