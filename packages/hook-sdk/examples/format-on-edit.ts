import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { createHooks } from "@reflexkit/hook-sdk";

/** Runs the project's Prettier on each file that Claude changes. If it fails, the user is told why. */
export default createHooks().on(
  "PostToolUse",
  { name: "format", tool: ["Edit", "Write"], statusMessage: "Formatting" },
  async ({ tool_input }, { projectDir, signal }) => {
    const prettier = join(projectDir, "node_modules", ".bin", "prettier");
    const args = ["--write", "--ignore-unknown", tool_input.file_path];
    await promisify(execFile)(prettier, args, { cwd: projectDir, signal });
  },
);
