import { nodeFiles } from "@reflexkit/hook-sdk/node";
import { buildToolInput, createSandbox, simulate } from "@reflexkit/hook-sdk/testing";
import { decide } from "@reflexkit/rule-engine";
import { afterAll, expect, test, vi } from "vitest";
import { createGuard, createOpener, watchLoss } from "../../src/index.ts";

const sandbox = createSandbox({ ".git/HEAD": "", "notes/plan.md": "Plan", "empty.txt": "" }, { git: false });
afterAll(sandbox.remove);
const host = { env: sandbox.env(), files: nodeFiles, projectDir: sandbox.cwd };
const project = await createOpener({ extend: () => ({}) })(host);

async function loadsNode(tool, input) {
  const node = vi.fn(() => Promise.reject(new Error("No Node")));
  const losses = watchLoss({ project, node });
  await losses.of(await decide({ tool, input }, project.policy, { loss: losses.fact }));
  return node.mock.calls.length;
}

test.each([
  "ls && npm test && git status",
  "git add -A && git commit -m Done && git checkout -b next && git stash && git branch -d old",
  "git restore --staged . && git reset HEAD~1 && git clean -n",
  "echo a > new.txt; echo a > empty.txt; echo a >> notes/plan.md",
  "sed -i s/a/b/ notes/plan.md && chmod +x notes/plan.md",
  "mv notes old && cp -r old copy && rmdir copy",
  'npm test > /tmp/log 2>/dev/null; rm -rf /tmp/build "$(mktemp -d)"',
])("%s needs neither Node nor git", async (command) => {
  expect(await loadsNode("Bash", { command })).toBe(0);
});

test("of the file tools, only a Write over a file needs them, and once", async () => {
  const file_path = `${sandbox.cwd}/notes/plan.md`;
  expect(await loadsNode("Edit", { file_path, old_string: "Plan", new_string: "" })).toBe(0);
  expect(await loadsNode("Write", { file_path: `${file_path}.new`, content: "" })).toBe(0);
  expect(await loadsNode("Write", { file_path, content: "" })).toBe(1);
});

test("a guard without Node asks before every discard and every recursive delete outside the project", async () => {
  const decisions = [];
  for (const command of ["git restore notes", "rm -rf ~/Documents", "rm -rf node_modules", "echo > notes/plan.md"]) {
    const input = buildToolInput("PreToolUse", "Bash", { command }, { cwd: sandbox.cwd });
    decisions.push((await simulate(createGuard(), input, host)).decision);
  }
  expect(decisions).toEqual(["ask", "ask", undefined, undefined]);
});
