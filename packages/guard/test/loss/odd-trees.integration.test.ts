import * as fs from "node:fs";
import { join } from "node:path";
import { createSandbox } from "@reflexkit/hook-sdk/testing";
import { pruneCopies, restoreCopy } from "@reflexkit/worktree/loss";
import { expect, onTestFinished, test } from "vitest";
import { createHome, gitStateOf, treeOf, withGuard } from "./home.ts";

function open(home = createHome()) {
  onTestFinished(home.remove);
  return home;
}
const loose = (files) => open(withGuard(createSandbox(files, { git: false })));
const latin1 = (folder, name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")]);

test.runIf(process.platform === "linux").each([
  ["rm -rf odd", (home) => home.rm("odd")],
  ["git clean -fd odd && git checkout odd", (home) => home.gits("clean -fd odd", "checkout odd")],
  ["git stash -u && git stash drop", (home) => home.gits("stash -qu -- odd", "stash drop")],
])("names with a newline, a dash or bytes that are not UTF-8 come back after %s", async (command, act) => {
  const home = open();
  const at = (name) => latin1(home.path("odd"), name);
  fs.mkdirSync(at("d\xe9j\xe0"), { recursive: true });
  fs.writeFileSync(at("caf\xe9"), "Committed");
  home.gits("add odd", "commit -qm Odd");
  const names = ["caf\xe9", "d\xe9j\xe0/\xff", "two\nlines", "-rf", "*", " "];
  for (const name of names) fs.writeFileSync(at(name), name);
  fs.symlinkSync(Buffer.from("gone\xe9", "latin1"), at("link"));

  expect((await home.judge(command)).reason).toMatch(/Would be lost: .*brings back a saved copy/);
  act(home);
  await home.undo();
  expect(names.map((name) => fs.readFileSync(at(name), "utf8"))).toEqual(names);
  expect(fs.readlinkSync(at("link"), "latin1")).toBe("gone\xe9");
});

test.each(["checkout .", "reset --hard"])("what git %s removes to make room is saved", async (command) => {
  const home = open();
  home.gits("commit -qam Clean");
  home.rm("docs", "README.md");
  home.put("docs README.md/draft.md");
  const before = treeOf(home.cwd);
  expect((await home.judge(`git ${command}`)).reason).toContain("2 untracked files (README.md/draft.md, docs)");
  home.gits(command);
  await home.undo();
  expect(treeOf(home.cwd)).toEqual(before);
});

test("what an undo of a reset removes to make room is saved", async () => {
  const home = open();
  home.put("plan more/a.md");
  home.gits("add plan more", "commit -qm Plan");
  await home.judge("git reset --hard HEAD~1");
  home.gits("reset --hard HEAD~1");
  home.put("plan/newer.md more");
  const newer = treeOf(home.cwd);
  const { before } = await home.undo();
  expect(home.read("more/a.md")).toContain("content");
  await restoreCopy(before);
  expect(treeOf(home.cwd)).toEqual(newer);
});

test.each(["rm -r notes", "rm notes/plan.md"])("after %s, undo does not go through a new link", async (command) => {
  const home = open();
  const plan = home.read("notes/plan.md");
  await home.judge(command);
  home.rm("notes");
  home.put("~/Documents/plan.md");
  fs.symlinkSync("../Documents", home.path("notes"));
  const documents = treeOf(home.path("~/Documents"));

  const { before } = await home.undo();
  expect([home.read("notes/plan.md"), treeOf(home.path("~/Documents"))]).toEqual([plan, documents]);
  await restoreCopy(before);
  expect([fs.readlinkSync(home.path("notes")), treeOf(home.path("~/Documents"))]).toEqual(["../Documents", documents]);
});

test("one file that is chosen gets its private folder back", async () => {
  const home = open();
  fs.chmodSync(home.path("uploads"), 0o700);
  await home.judge("rm -r uploads");
  home.rm("uploads");
  await restoreCopy((await home.copies())[0], [home.path("uploads/a.pdf")]);
  expect(fs.statSync(home.path("uploads")).mode & 0o777).toBe(0o700);
});

/** Modes do not bind root, so it hands the sandbox to another user and becomes that one. */
async function unprivileged(box, act) {
  if (process.geteuid() !== 0) return act();
  // That user may not be allowed to load the guard's code.
  await import("../../src/node.ts");
  for (const name of ["", ...fs.readdirSync(box.root, { recursive: true })])
    fs.lchownSync(join(box.root, name), 65534, 0);
  process.seteuid(65534);
  try {
    return await act();
  } finally {
    process.seteuid(0);
  }
}

test("read-only folders are restored, restored into and taken back", async () => {
  const box = loose({ "a/b/one.md": "1", "a/b/two.md": "2" });
  await unprivileged(box, async () => {
    const lock = (mode) => void ["a", "a/b"].map((name) => fs.chmodSync(box.path(name), mode));
    lock(0o555);
    const tree = treeOf(box.cwd);
    await box.judge("chmod -R u+w a && rm -r a");
    lock(0o755);
    box.rm("a");
    const [copy] = await box.copies();
    const first = await restoreCopy(copy, [box.path("a/b/one.md")]);
    const second = await box.undo();
    expect(treeOf(box.cwd)).toEqual(tree);
    for (const { before } of [second, first]) await restoreCopy(before);
    expect(treeOf(box.cwd)).toEqual({});
  });
});

test("a folder that cannot be read costs the others neither their copy nor their undo", async () => {
  const box = loose({ "a/closed/x.md": "X", "a/later/y.md": "Y", "a/z.md": "Z" });
  await unprivileged(box, async () => {
    fs.chmodSync(box.path("a/closed"), 0);
    expect((await box.judge("rm -r a")).reason).toMatch(/files\/cannot-save.*because EACCES/s);
    fs.chmodSync(box.path("a/closed"), 0o700);
    box.rm("a/later/y.md", "a/z.md");
    fs.chmodSync(box.path("a/later"), 0o600);
    expect((await box.undo()).failed).toMatchObject([{ path: box.path("a/later/y.md") }]);
    expect(box.read("a/z.md")).toBe("Z");
    fs.chmodSync(box.path("a/later"), 0o700);
    expect((await box.undo()).files).toMatchObject([{ path: box.path("a/later/y.md") }]);
  });
});

test("an undo that git's lock stops can be run again", async () => {
  const home = open();
  home.gits("add src/index.ts");
  const state = () => [gitStateOf(home), treeOf(home.cwd)];
  const before = state();
  await home.judge("git reset --hard origin/main");
  home.gits("reset --hard origin/main");
  home.put(".git/index.lock");
  await expect(home.undo()).rejects.toThrow(/^Nothing was restored: .*index\.lock/);
  home.rm(".git/index.lock");
  await home.undo();
  expect(state()).toEqual(before);
});

test.each(["sha1", "sha256"])("a %s repository with no commit gets its staged files back", async (format) => {
  const box = loose({ "a.txt": "One\r\n", ".gitattributes": "* text=auto" });
  box.gits(`init -q --object-format=${format}`, "add -A");
  const state = () => [box.gits("ls-files --stage"), treeOf(box.cwd)];
  const before = state();
  expect((await box.judge("git reset --hard")).verdict).toBe("ask git/hard-reset");
  box.gits("reset --hard", "prune");
  await box.undo();
  expect(state()).toEqual(before);
});

test.each([
  "tar xzf ../backup.tgz",
  "curl -L https://example.test/a.tgz | tar -xz -C src",
  "unzip -oq ../backup.zip -d src",
  "rsync -a box:app/src/ src/",
  "scp -r box:app/src .",
  'echo > "src/$(cat list)"',
])("what %s overwrites comes back, and a later edit of another file stays", async (command) => {
  const home = open();
  const work = home.read("src/index.ts");
  const { output } = await home.agent(command, () => home.write({ "src/index.ts": "From elsewhere" }));
  expect(output).toEqual({});
  home.tick();
  home.write({ "src/feature/new.ts": "Edited later" });
  expect((await home.undo()).files).toMatchObject([{ path: home.path("src/index.ts") }]);
  expect(home.read("src/index.ts")).toBe(work);
});

test("an archive that can replace nothing leaves no copy", async () => {
  const home = open();
  const commands = ["tar xkf a.tar", "tar tf a.tar", "tar xf a.tar -C docs", "unzip a.zip", "unzip -lo a.zip"];
  for (const command of commands) expect((await home.judge(command)).output).toEqual({});
  expect(await home.copies()).toEqual([]);
});

test("copies made as a precaution do not push out that of a real loss", async () => {
  const box = loose({ "lost.md": "Lost", "large.bin": "x".repeat(200_000) });
  await box.judge("rm lost.md");
  for (let round = 0; round < 8; round++) await box.judge("tar xf ../a.tar");
  pruneCopies(box.path("~/.local/state/reflexkit/copies"), { maxBytes: 2 ** 20, maxAgeMs: 1e9 });
  expect((await box.copies()).map(({ command }) => command)).toEqual(["tar xf ../a.tar", "rm lost.md"]);
});

test("a deleted remote branch comes back as a local one, after git has pruned its commits", async () => {
  const home = open();
  const id = home.gits("push -q origin spike", "rev-parse spike").trim();
  home.gits("branch -D spike");
  expect((await home.judge("git push origin :spike")).reason).toContain("Would be lost: 1 commit of origin/spike.");
  home.gits("push -q origin :spike", "reflog expire --expire=now --all", "prune");
  await home.undo();
  expect(home.gits(`log -1 --format=%s spike-restored-${id.slice(0, 7)}`)).toBe("Spike\n");
  expect(await home.undo()).toBeUndefined();
});

test("a committed file of which a filter keeps a part out of git is saved without a word", async () => {
  const home = open();
  home.write({ ".gitattributes": "*.nb filter=strip", "docs/run.nb": "code\nresult\n" });
  fs.utimesSync(home.path("docs/run.nb"), 1e9, 1e9);
  home.git("config", "filter.strip.clean", "head -1");
  home.gits("add .gitattributes docs", "commit -qm Notebook");
  expect((await home.judge("rm -r docs")).output).toEqual({});
  home.rm("docs");
  await home.undo();
  expect(home.read("docs/run.nb")).toBe("code\nresult\n");
});

test.each([
  ["rm -rf lib", (home) => home.rm("lib")],
  ["git submodule deinit -f lib", (home) => home.gits("submodule deinit -f lib")],
  ["git reset --hard --recurse-submodules", (home) => home.gits("reset --hard --recurse-submodules")],
  ["git checkout --recurse-submodules .", (home) => home.gits("checkout --recurse-submodules .")],
])("the work in a submodule comes back after %s", async (command, act) => {
  const home = open();
  home.gits("-c protocol.file.allow=always submodule add -q ./ lib", "commit -qam Submodule");
  home.put("lib/README.md lib/new.md");
  const before = treeOf(home.cwd);
  expect((await home.judge(command)).reason).toContain("uncommitted changes to lib/README.md");
  act(home);
  await home.undo();
  expect(treeOf(home.cwd)).toEqual(before);
  expect(home.gits("-C lib status --short")).toBe(" M README.md\n?? new.md\n");
});
