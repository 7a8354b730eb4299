import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { createSandbox } from "@reflexkit/hook-sdk/testing";
import { restoreCopy } from "@reflexkit/worktree/loss";
import { expect, onTestFinished, test, vi } from "vitest";
import { createHome, gitStateOf, treeOf, withGuard } from "./home.ts";

function open() {
  const home = createHome();
  onTestFinished(home.remove);
  const forget = () => home.gits("reflog expire --expire=now --all", "prune");
  return { ...home, forget, store: home.path("~/.local/state/reflexkit/copies") };
}

test("the question says what would be lost and which rule asks, and saving changes nothing in the repository", async () => {
  const home = open();
  const before = treeOf(home.path(".git"));
  const { reason } = await home.judge("git reset --hard origin/main && rm -rf uploads .env");
  expect(reason).toContain("[git/hard-reset]");
  expect(reason).toContain(
    "Would be lost: the secrets file .env; uncommitted changes to src/index.ts; 2 untracked files (uploads/a.pdf, " +
      "uploads/b.pdf); 1 commit of main. If it runs, `reflexkit undo` brings back a saved copy.",
  );
  expect(treeOf(home.path(".git"))).toEqual(before);
});

test("a call that is rejected, or loses nothing, leaves no copy", async () => {
  const home = open();
  for (const command of ["rm -rf .", "rm -rf docs dist", "git branch -D done"]) await home.judge(command);
  expect(await home.copies()).toEqual([]);
});

test("a copy is kept with every rule turned off, and the user is told", async () => {
  const home = open();
  home.write({ ".reflex/reflex.json": '{ "disable": ["files", "git"] }' });
  const { decision, user } = await home.judge("rm -rf uploads");
  const [{ id }] = await home.copies();
  expect([decision, user]).toEqual([
    undefined,
    `reflex: Saved 2 untracked files (uploads/a.pdf, uploads/b.pdf) before this call. \`reflexkit undo ${id}\` restores the copy.`,
  ]);
});

test("a rule of the user's can use the same condition", async () => {
  const home = open();
  const rule = { name: "mine", on: "write", path: "src", loses: "work", action: "reject", message: "Commit first." };
  home.write({ ".reflex/reflex.json": JSON.stringify([rule]) });
  const commands = [
    "rm src/index.ts",
    "git restore src",
    "rm src/util.ts",
    "git restore src/util.ts",
    "rm notes/plan.md",
  ];
  const decisions = [];
  for (const command of commands) decisions.push((await home.judge(command)).decision);
  expect(decisions).toEqual(["deny", "deny", undefined, undefined, undefined]);
});

test("copies are private, and have no secret in plain text", async () => {
  const home = open();
  await home.judge("echo postgres://app:s3cretPass@db/app > .env; git branch -D spike");
  expect(new Set(Object.values(treeOf(home.store)).map((entry) => entry.slice(0, 3)))).toEqual(new Set(["600", "700"]));
  expect(fs.statSync(home.store).mode & 0o777).toBe(0o700);
  const [{ command, folder }] = await home.copies();
  expect(command).toContain("app:[masked]@db");
  expect(
    fs
      .readdirSync(folder)
      .map((name) => home.read(join(folder, name)))
      .join(),
  ).not.toContain("API_KEY");
  expect((await home.judge({ file_path: join(folder, "content") }, "Read")).verdict).toBe("deny files/saved-copies");
  expect((await home.judge({ pattern: "KEY", path: home.store }, "Grep")).verdict).toBe("deny files/saved-copies");
});

test("undo brings back folders outside git, with modes, times, links and empty folders", async () => {
  const home = open();
  const [folder, file] = [home.path("~/Documents"), home.path("~/Documents/tax.pdf")];
  fs.chmodSync(file, 0o400);
  fs.utimesSync(file, 1e9, 1e9);
  fs.linkSync(file, join(folder, "same.pdf"));
  fs.symlinkSync("../Pictures", join(folder, "pictures"));
  fs.mkdirSync(join(folder, "empty"), { mode: 0o700 });
  const before = treeOf(folder);
  await home.judge("rm -rf ~/Documents");
  home.rm("~/Documents");
  await home.undo();
  expect(treeOf(folder)).toEqual(before);
  expect(fs.statSync(file)).toMatchObject({ nlink: 2, mtimeMs: 1e12 });
});

test("undo brings back a nested repository and a worktree in working order", async () => {
  const home = open();
  home.gits("-C site add -A", "-C site commit -qm Site");
  await home.judge("rm -rf site; git worktree remove -f ../app-login");
  home.rm("site");
  home.gits("worktree remove -f ../app-login");
  await home.undo();
  expect(home.gits("-C site log --format=%s")).toBe("Site\n");
  expect(home.gits("-C ../app-login status -sb")).toBe("## signup\n?? src/signup.ts\n");
});

test.each([
  ["branch -D spike", []],
  ["stash clear", ["stash -q", "stash -qu"]],
  ["checkout -B main origin/main", []],
  ["branch -f spike done", []],
  ["reset --hard HEAD~1", ["checkout -q --detach", "commit -qam Detached"]],
])("undo takes back git %s, also after git has pruned the commits", async (command, steps) => {
  const home = open();
  home.gits(...steps);
  const state = () => [gitStateOf(home), treeOf(home.cwd)];
  const before = state();
  expect((await home.judge(`git ${command}`)).decision).toBe("ask");
  home.gits(command);
  home.forget();
  await home.undo();
  expect(state()).toEqual(before);
  expect(await home.undo()).toBeUndefined();
});

test("a branch that has new commits stays where it is, and the lost ones get a branch of their own", async () => {
  const home = open();
  const lost = home.gits("commit -q --allow-empty -m Lost", "rev-parse main").trim();
  await home.judge("git reset --hard origin/main");
  home.gits("reset --hard origin/main", "commit -q --allow-empty -m Newer");
  const { refs } = await home.undo();
  expect(refs).toMatchObject([{ as: `refs/heads/main-restored-${lost.slice(0, 7)}`, id: lost }]);
  expect(home.gits("log -1 --format=%s")).toBe("Newer\n");
  expect(home.gits("status --short --untracked-files=no")).toBe(" M src/index.ts\n");
});

test("newer work that an undo replaces is the next thing that undo restores", async () => {
  const home = open();
  const old = home.read("notes/plan.md");
  await home.judge("rm -rf notes");
  home.rm("notes");
  home.write({ "notes/plan.md/inner.md": "Newer", "notes/other.md": "Other" });
  await home.undo();
  expect([home.read("notes/plan.md"), home.read("notes/other.md")]).toEqual([old, "Other"]);
  await home.undo();
  expect(home.read("notes/plan.md/inner.md")).toBe("Newer");
});

test("repeated undos go back through the losses, and pass over calls that the user refused", async () => {
  const home = open();
  for (const name of ["notes/plan.md", "uploads/a.pdf"]) await home.agent(`rm ${name}`, () => home.rm(name));
  await home.judge("git restore src");
  await home.judge("cp .env.example .env");
  home.put("src/index.ts");
  await home.agent("echo PORT=1 >> .env", () => home.put(".env"));
  const restored = async () => (await home.undo())?.files.map(({ path }) => path);
  expect(await restored()).toEqual([home.path("uploads/a.pdf")]);
  home.put("uploads/a.pdf");
  expect(await restored()).toEqual([home.path("notes/plan.md")]);
  expect(await restored()).toBeUndefined();
});

test.each(['rm "uploads/$(cat list)"', "xargs rm -rf < list"])(
  "of the files that %s may mean, only the one that is gone comes back",
  async (command) => {
    const home = open();
    expect((await home.judge(command)).output).toEqual({});
    home.rm("uploads/a.pdf", "uploads/b.pdf");
    home.write({ "uploads/b.pdf": "Newer" });
    expect((await home.undo()).files).toMatchObject([{ path: home.path("uploads/a.pdf") }]);
  },
);

test("a log that git does not ignore is saved without a word", async () => {
  const home = open();
  home.put("run.log");
  expect((await home.judge("rm *.log")).output).toEqual({});
  home.rm("run.log");
  expect((await home.undo()).files).toMatchObject([{ path: home.path("run.log") }]);
});

test("a damaged copy restores nothing", async () => {
  const home = open();
  await home.judge("rm -rf uploads");
  home.rm("uploads");
  const [copy] = await home.copies();
  fs.writeFileSync(join(copy.folder, "content"), "?", { flag: "r+" });
  await expect(restoreCopy(copy)).rejects.toThrow(/copy of .*uploads\/.\.pdf is damaged, so nothing was restored/);
  expect(home.exists("uploads")).toBe(false);
});

test("a call asks when its copy cannot be written", async () => {
  const home = open();
  home.write({ [home.store]: "A file is in the way." });
  const { verdict, reason } = await home.judge("rm notes/plan.md");
  expect(verdict).toBe("ask files/cannot-save");
  expect(reason).toMatch(/notes\/plan.md\. No copy can be kept: EEXIST/);
});

test("of a folder that is too large, the small files are saved", async () => {
  const home = open();
  fs.truncateSync(home.path("uploads/a.pdf"), 2 ** 30);
  expect((await home.judge("rm -rf uploads")).reason).toContain("Only a part of it was saved: it is too large.");
  home.rm("uploads");
  await home.undo();
  expect(fs.readdirSync(home.path("uploads"))).toEqual(["b.pdf"]);
});

test("without git, a file is still saved, and a folder or a discard asks", async () => {
  const home = open();
  vi.stubEnv("PATH", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await home.judge("rm src/util.ts")).user).toContain("Saved the file src/util.ts");
  expect((await home.judge("rm -rf docs")).verdict).toBe("ask files/unsaved-work");
  expect((await home.judge("git restore docs")).reason).toContain("because git was not found.");
});

/** Saves the folder in a process of its own, which the shell prefix can restrict. */
function saveInChild(box, prefix = "") {
  const script = `
    import { findLosses, saveCopy } from "@reflexkit/worktree/loss";
    const losses = await findLosses([{ kind: "delete", path: process.env.FOLDER }]);
    const limits = { maxBytes: 2 ** 32, maxAgeMs: 1e9 };
    console.log((await saveCopy(process.env.STORE, losses, { project: "", command: "rm" }, limits)).problem);`;
  const env = { ...box.env(), FOLDER: box.cwd, STORE: box.path("~/.local/state/reflexkit/copies"), SCRIPT: script };
  const node = 'exec node --conditions=@reflexkit/source --input-type=module -e "$SCRIPT"';
  return { store: env.STORE, child: spawn("sh", ["-c", prefix + node], { cwd: import.meta.dirname, env }) };
}

function looseFiles(files) {
  const box = withGuard(createSandbox(files, { git: false }));
  onTestFinished(box.remove);
  return box;
}

test("a process that is killed while it saves leaves no copy, and its remains are removed later", async () => {
  const box = looseFiles({ "a.txt": "A", "b.txt": "B" });
  // It kills itself at the last moment: when the copy is about to get its name.
  const preload =
    "import fs from 'node:fs'; import m from 'node:module'; fs.renameSync = () => process.kill(process.pid, 9); m.syncBuiltinESMExports();";
  box.write({ "../kill.mjs": preload });
  const { child, store } = saveInChild(box, 'export NODE_OPTIONS="--import=$HOME/kill.mjs"; ');
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  expect([await box.copies(), fs.readdirSync(store).length]).toEqual([[], 2]);

  vi.setSystemTime(Date.now() + 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  await box.copies();
  expect(fs.readdirSync(store)).toEqual([".gitignore"]);
});

test("a file that the disk has no room for is left out whole, and the copy says so", async () => {
  const box = looseFiles({ "small.txt": "A", "large.txt": "B".repeat(200_000) });
  const { child } = saveInChild(box, "trap '' XFSZ; ulimit -f 64; ");
  expect(String(await once(child.stdout, "data"))).toContain("EFBIG");
  await once(child, "close");
  const [copy] = await box.copies();
  expect([copy.partial, copy.files.filter(({ lost }) => lost).map(({ path }) => path)]).toEqual([
    true,
    [box.path("small.txt")],
  ]);
  expect(fs.statSync(join(copy.folder, "content")).size).toBe(1);
});
