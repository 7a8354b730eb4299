// Claude Code only updates a plugin whose plugin.json names a new version.
import { readFileSync, writeFileSync } from "node:fs";

const manifestFile = "apps/plugin/.claude-plugin/plugin.json";
const { version } = JSON.parse(readFileSync("apps/plugin/package.json", "utf8"));
writeFileSync(
  manifestFile,
  readFileSync(manifestFile, "utf8").replace(/"version": "[^"]*"/, `"version": "${version}"`),
);
