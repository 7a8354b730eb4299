import { spawnSync } from "node:child_process";
import { createHooks, deny } from "@reflexkit/hook-sdk";

const protectedBranches = ["main", "master"];

/** Keeps Claude from editing files while a protected branch is checked out. */
export default createHooks().on(
  "PreToolUse",
  { name: "protect-branch", tool: ["Edit", "Write", "NotebookEdit"], failClosed: true },
  ({ cwd }) => {
    const branch = spawnSync("git", ["branch", "--show-current"], { cwd, encoding: "utf8" }).stdout.trim();
    return protectedBranches.includes(branch) && deny(`${branch} is protected. First run: git switch -c <name>`);
  },
);
