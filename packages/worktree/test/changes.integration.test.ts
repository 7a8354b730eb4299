import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { authorOf, changesSince, snapshotAt } from "../src/index.ts";
import { diffOf, folder, numbered } from "./support/folder.ts";

const repository = (name) => `git init -qb main ${name}; (cd ${name}; echo old > x.ts; git add .; git commit -qm x)`;

test("new, changed, deleted and committed files are reported, and earlier or ignored ones are not", async () => {
  const p = folder({ ".gitignore": "tmp/\n", "a.ts": "one\n", "b.ts": "two\n", "c.ts": "three\n", "d.ts": "four\n" });
  p.sh("echo user >> a.ts; echo user > notes.txt; echo user > gone.txt");
  await p.start();
  p.sh(
    "echo new >> a.ts; git commit -qam work; echo new > b.ts; rm c.ts gone.txt; mkdir tmp; echo x > tmp/x; touch d.ts",
  );
  expect(await p.diff()).toEqual({
    "a.ts": ["+new"],
    "b.ts": ["-two", "+new"],
    "c.ts": ["-three"],
    "gone.txt": ["-user"],
  });
});

test.each([
  ["a checkout", "git checkout -q other", ["b.ts"]],
  ["a stash", "git stash -q", ["a.ts"]],
  ["a restore", "git checkout -q a.ts", ["a.ts"]],
  ["a commit", "git commit -qam work", []],
  ["an edit that is undone", "cp a.ts ../a; echo x >> a.ts; cp ../a a.ts", []],
])("with `incoming`, %s changes %j", async (_, script, names) => {
  const p = folder();
  p.sh("git checkout -qb other; echo b > b.ts; git add .; git commit -qm b; git checkout -q main; echo user >> a.ts");
  await p.start();
  p.sh(script);
  expect(Object.keys(await p.diff({ incoming: true, recall: undefined }))).toEqual(names);
  expect(await p.diff()).toEqual({});
});

test.each([
  ["a folder of repositories", "", repository("lib")],
  ["a nested repository", undefined, repository("lib")],
  ["an ignored repository", undefined, `${repository("lib")}; echo lib/ > .gitignore`],
  ["a submodule", undefined, `${repository("lib")}; git submodule add -q ./lib lib; git commit -qm lib`],
])("in %s, edits and commits are reported without the user's earlier lines", async (_, init, setup) => {
  const p = folder(undefined, init);
  p.sh(`${setup}; echo user >> lib/x.ts`);
  await p.start();
  expect(await p.diff()).toEqual({});
  p.sh("echo top >> a.ts; cd lib; echo new >> x.ts; git commit -qam work; echo more > y.ts");
  expect(await p.diff()).toEqual({ "a.ts": ["+top"], "lib/x.ts": ["+new"], "lib/y.ts": ["+more"] });
});

test("past the repositories that a snapshot notes, changes are found by their times", async () => {
  const p = folder({}, "");
  const names = Array.from({ length: 18 }, (_, index) => `r${index}`);
  p.sh(`export GIT_COMMITTER_DATE=2020-01-01T00:00; ${names.map(repository).join(";")}`);
  p.sh("for name in r*; do echo user > $name/mine.ts; done");
  await p.start();
  p.sh("for name in r*; do echo new >> $name/x.ts; git -C $name commit -qam work; done");
  expect(await p.diff()).toEqual(Object.fromEntries(names.map((name) => [`${name}/x.ts`, ["+new"]])));
});

test.each([
  ["the project", "", "."],
  ["a folder outside git", "", "web"],
  ["an untracked folder", undefined, "web"],
])("`git init` in %s makes only the new work a change", async (_, init, where) => {
  const p = folder(undefined, init);
  p.sh(`mkdir -p ${where}; cd ${where}; echo old > kept.ts; echo old > edited.ts`);
  await p.start();
  p.sh(`cd ${where}; git init -q; echo new >> edited.ts; echo new > b.ts; git add .; git commit -qm first`);
  const prefix = where === "." ? "" : "web/";
  expect(await p.diff()).toEqual({ [`${prefix}edited.ts`]: ["+new"], [`${prefix}b.ts`]: ["+new"] });
});

test("a nested repository that is removed is named", async () => {
  const p = folder();
  p.sh(repository("lib"));
  await p.start();
  p.sh("rm -rf lib");
  expect((await p.changes()).unseen).toMatchObject([{ path: p.path("lib"), reason: "the repository was removed" }]);
});

test("of a new clone, only what was changed in it is reported", async () => {
  const p = folder({ "a.ts": "one\n", "b.ts": "two\n" });
  await p.start();
  p.sh("git clone -q . copy; echo new >> copy/a.ts");
  expect(await p.diff()).toEqual({ "copy/a.ts": ["+new"] });
});

test("a change of mode, line endings, link target or bytes that are not UTF-8 is a change", async () => {
  const p = folder({ "run.sh": "go\n", "crlf.ts": "one\n", "old.txt": Buffer.from("caf\xe9\n", "latin1") });
  p.sh("ln -s run.sh link; git add link; git commit -qm link");
  await p.start();
  p.sh("chmod +x run.sh; printf 'one\\r\\n' > crlf.ts; ln -sf /etc/hosts link");
  p.write("old.txt", Buffer.from("caf\xe8\n", "latin1"));
  expect((await p.changes()).changes).toMatchObject([
    { path: p.path("crlf.ts"), after: { format: { lineEndings: "CRLF" } } },
    { path: p.path("link"), before: { text: "run.sh\n" }, after: { text: "/etc/hosts\n", format: { mode: "120000" } } },
    { path: p.path("old.txt") },
    { path: p.path("run.sh"), after: { format: { mode: "100755" } } },
  ]);
});

test.each(["git config core.autocrlf true", "echo '* text eol=crlf' > .git/info/attributes"])(
  "after `%s`, the line endings of a checkout are no change",
  async (setup) => {
    const p = folder();
    p.sh(`${setup}; git config core.fileMode false; rm a.ts; git checkout -q a.ts; chmod +x a.ts`);
    await p.start();
    p.sh("printf 'two\\r\\n' >> a.ts");
    const [{ before, after }] = (await p.changes()).changes;
    expect(before.format).toEqual(after.format);
  },
);

test.each(["skip-worktree", "assume-unchanged"])("a change in a file marked %s is reported", async (flag) => {
  const p = folder({ "a.ts": numbered(3), "b.ts": "two\n" });
  p.sh(`git update-index --${flag} a.ts b.ts; echo user >> a.ts`);
  await p.start();
  p.sh("echo new >> a.ts");
  expect(await p.diff()).toEqual({ "a.ts": ["+new"] });
});

const hasReftable = /--ref-format/.test(execFileSync("sh", ["-c", "git init -h 2>&1 || true"], { encoding: "utf8" }));

test.runIf(hasReftable)("with refs in a reftable, commits are told from a checkout and a stash", async () => {
  const p = folder(undefined, "git init -qb main --ref-format=reftable");
  p.sh("git checkout -qb other; echo b > b.ts; git add .; git commit -qm b; git checkout -q main");
  p.sh("echo user > mine.ts; git stash -qu");
  await p.start();
  p.sh("git checkout -qb mine; echo new >> a.ts; git commit -qam work; git checkout -q other; git stash pop -q");
  expect(await p.diff()).toEqual({ "a.ts": ["+new"] });
});

test.each([undefined, ""])("installed packages are one change, and caches are none (%j)", async (init) => {
  const p = folder(undefined, init);
  p.sh("mkdir -p node_modules/x; echo old > node_modules/x/x.js");
  await p.start();
  p.sh("mkdir -p env/lib __pycache__ out; touch env/pyvenv.cfg env/lib/a.py __pycache__/a.pyc out/CACHEDIR.TAG out/a");
  expect((await p.changes()).changes).toMatchObject([{ path: p.path("env"), after: { opaque: "installed" } }]);
});

test("past 2,000 files, those of the largest folder are left unread", async () => {
  const p = folder();
  await p.start();
  for (let index = 0; index < 2001; index++) p.write(`many/${index}.ts`, `${index}\n`);
  p.write("z.ts", "by hand\n");
  const unread = (await p.changes()).changes.filter(({ after }) => after.opaque === "unread");
  expect(unread.map(({ path }) => path.includes("/many/"))).toEqual([true, true]);
});

test("a moment of which no snapshot was taken is found by the reflog and by file times", async () => {
  const p = folder({ "a.ts": "one\n", "b.ts": "two\n" }, "export GIT_COMMITTER_DATE=2020-01-01T00:00; git init -q");
  p.sh("echo user >> b.ts");
  const snapshot = snapshotAt(p.root, Date.now() + 1);
  p.tick();
  p.sh("echo new >> a.ts; git commit -qam work; echo new > c.ts");
  expect(diffOf(p.root, await changesSince(snapshot))).toEqual({ "a.ts": ["+new"], "c.ts": ["+new"] });
});

test.each([
  ["HOME", "", "the home folder is not searched"],
  ["PATH", undefined, "git was not found."],
])(
  "with %s set to the project, only files known to be written are seen, and that is said",
  async (name, init, reason) => {
    const p = folder(undefined, init);
    vi.stubEnv(name, p.root);
    onTestFinished(() => void vi.unstubAllEnvs());
    await p.start();
    p.write("b.ts", "new\n");
    p.write("c.ts", "new\n");
    const found = await p.changes({ written: [{ path: p.path("b.ts"), version: "" }] });
    expect(diffOf(p.root, found)).toEqual({ "b.ts": ["+new"] });
    expect(found.unseen).toMatchObject([{ path: p.root, reason }]);
  },
);

test("the times of real files tell a call's writes, moves and deletions from the user's", async () => {
  const p = folder({ "a.ts": "one\n", "b.ts": "two\n", "old/c.ts": "three\n", "d.ts": "four\n" });
  await p.start();
  const start = Date.now();
  p.tick();
  p.sh("echo new >> a.ts; mv old moved; rm d.ts");
  const call = { start, end: Date.now() + 1, anywhere: true, paths: [] };
  p.tick();
  p.tick();
  p.write("b.ts", "user\n");
  const theirs = (await p.changes()).changes.filter((change) => authorOf(change, [call]) === "other");
  expect(theirs.map(({ path }) => path)).toEqual([p.path("b.ts")]);
});
