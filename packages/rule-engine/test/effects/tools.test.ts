import { expect, test } from "vitest";
import { memoryFiles } from "../../src/files.ts";
import { effectsOf } from "../../src/tools/effects-of.ts";
import { files, touched, workspace } from "./support.ts";

const APP = "/home/dev/app";
const analyse = (tool: string, input: unknown, options = {}) => effectsOf({ tool, input }, workspace, files, options);

const PATCH = `*** Begin Patch
*** Add File: new.txt
+new
*** Update File: a.txt
@@ function greet
 same
-hello
+bye
*** Update File: b.txt
*** Move to: moved.txt
*** Delete File: sub/c.txt
*** End Patch
`;

test.each([
  ["apply_patch", { command: PATCH }],
  ["apply_patch", PATCH.replaceAll("\n", "\r\n")],
  ["Bash", { command: `apply_patch <<'EOF'\n${PATCH}EOF` }],
  ["Bash", { command: ["apply_patch", PATCH] }],
])("a patch has the same effects however it is given: %#", async (tool, input) => {
  expect((await analyse(tool, input)).effects.filter((effect) => "path" in effect)).toMatchObject([
    { path: `${APP}/new.txt`, change: "overwrite", content: "new\n" },
    { path: `${APP}/a.txt`, change: "edit", content: "same\nbye\n", replaced: "same\nhello\n" },
    { path: `${APP}/b.txt`, change: "move" },
    { path: `${APP}/moved.txt`, change: "overwrite" },
    { path: `${APP}/sub/c.txt`, change: "remove" },
  ]);
});

test("a unified diff says what it adds and deletes", async () => {
  const diff = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n--- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-z\n";
  expect((await analyse("Bash", { command: `git apply <<EOF\n${diff}EOF` })).effects.slice(2)).toMatchObject([
    { path: `${APP}/a`, change: "edit", content: "y\n", replaced: "x\n" },
    { path: `${APP}/b`, change: "remove" },
  ]);
});

test.each([
  ["Edit", { file_path: "a", old_string: "x", new_string: "y" }, { change: "edit", replaced: "x", content: "y" }],
  ["mcp__fs__edit_file", { path: "a", edits: [{ oldText: "x", newText: "y" }] }, { replaced: "x", content: "y" }],
  ["mcp__serena__replace_symbol_body", { relative_path: "a", body: "y" }, { change: "edit", content: "y" }],
  ["mcp__dc__write_file", { path: "a", content: "y", mode: "append" }, { change: "append", content: "y" }],
])("%s says how it changes a file", async (tool, input, expected) => {
  expect((await analyse(tool, input)).effects[1]).toMatchObject({ path: `${APP}/a`, ...expected });
});

test("a tool's own folder is where its command runs", async () => {
  expect(await touched({ tool: "mcp__serena__execute_shell_command", input: { command: "rm a", cwd: "src" } })).toEqual(
    [`delete ${APP}/src/a`],
  );
});

test("a `workdir` that an adapter has applied is not applied again", async () => {
  const call = { tool: "Bash", input: { command: "rm a", workdir: "src" } };
  expect(await touched(call, { ...workspace, cwd: `${APP}/src` })).toEqual([`delete ${APP}/src/a`]);
});

test.each([
  ["Bash", {}, "command"],
  ["Bash", { command: { line: "ls" } }, "command"],
  ["PowerShell", { script: "ls" }, "command"],
  ["Write", { name: "a", content: "" }, "file_path"],
  ["Read", "a", "file_path"],
])("%s with the input %j is refused", async (tool, input, parameter) => {
  expect((await analyse(tool, input)).limit).toBe(
    `The input of ${tool} cannot be checked, because it has no text in "${parameter}".`,
  );
});

test.each(["git status --porcelain | awk '{print $2}'", "git status -s | cut -c4-"])(
  "%s lists files of the project",
  async (listing) => {
    const { effects } = await analyse("Bash", { command: `${listing} | xargs rm -rf` });
    expect(effects).toContainEqual(expect.objectContaining({ kind: "delete", path: "/home/dev/app/…" }));
  },
);

test("a command that is repeated by its alias is not refused, and may write", async () => {
  expect(await analyse("Bash", { rerun: "b1" })).toEqual({
    effects: [{ kind: "tool", tool: "Bash" }],
    incomplete: "it repeats an earlier command by its alias",
  });
});

test.each([
  ["Read", { file_path: "a" }, true],
  ["Glob", { pattern: "*" }, true],
  ["PowerShell", { command: "gci | Select-Object Name | Format-Table" }, true],
  ["PowerShell", { command: "Install-Module Pester" }, false],
  ["Edit", { file_path: "a" }, false],
  ["mcp__notes__add_note", { text: "a" }, false],
])("%s %j only reads: %s", async (tool, input, readOnly) => {
  expect((await analyse(tool, input)).readOnly ?? false).toBe(readOnly);
});

test("a user's mapping gives a tool effects, and takes none away", async () => {
  const tools = {
    mcp__ops__deploy: { bash: "script", write: ["log"], content: "note", cwd: "folder" },
    Read: { read: "other" },
  };
  const { effects } = await analyse(
    "mcp__ops__deploy",
    { script: "rm a", log: "b", note: "hi", folder: "src" },
    { tools },
  );
  expect(effects.slice(1)).toMatchObject([
    { kind: "write", path: `${APP}/src/b`, content: "hi" },
    { kind: "run", program: "rm" },
    { kind: "delete", path: `${APP}/src/a` },
  ]);
  expect((await analyse("Read", { file_path: "a" }, { tools })).effects[1]).toMatchObject({ path: `${APP}/a` });
});

test("leaving a worktree with `discard_changes` discards it and its branch", async () => {
  const root = `${APP}/.claude/worktrees/login`;
  const disk = memoryFiles({
    [`${root}/.git`]: `gitdir: ${APP}/.git/worktrees/login\n`,
    [`${APP}/.git/worktrees/login/HEAD`]: "ref: refs/heads/worktree-login\n",
  });
  const discardsOf = async (input) => {
    const { effects } = await effectsOf(
      { tool: "ExitWorktree", input },
      { ...workspace, cwd: root, root, checkout: APP },
      disk,
    );
    return effects.flatMap((effect) => effect.discards ?? []);
  };
  expect(await discardsOf({ action: "remove", discard_changes: true })).toMatchObject([
    { checkouts: [root] },
    { refs: [{ name: "refs/heads/worktree-login" }] },
  ]);
  expect(await discardsOf({ action: "keep" })).toEqual([]);
});
