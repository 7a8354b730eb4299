import { expect, test } from "vitest";
import { folder, numbered } from "./support/folder.ts";

const AGENT = { "a.ts": ["-line 2", "+agent"] };
const agent = "sed -i.bak 's/^line 2$/agent/' a.ts; rm a.ts.bak";

/** The branch `other`, and a clone's `main`, change the far end of a.ts and add a file. */
function diverged() {
  const p = folder({ "a.ts": numbered(20) });
  p.sh("git checkout -qb other");
  p.write("a.ts", numbered(20, { 18: "theirs" }));
  p.write("theirs.ts", "theirs\n");
  p.commit();
  p.sh("git clone -q . ../origin; git checkout -q main");
  return p;
}

test.each([
  ["a checkout", `git checkout -q other; ${agent}`],
  ["a checkout that carries the change along", `${agent}; git checkout -qm other`],
  ["a pull", `git pull -q ../origin; ${agent}; git commit -qam work`],
  ["a pull with rebase", `${agent}; git commit -qam work; git pull -q --rebase ../origin`],
  ["a merge", `${agent}; git commit -qam work; git merge -q --no-edit other`],
  ["a merge that is not committed yet", `git merge -q --no-ff --no-commit other; ${agent}`],
  ["a merge that is committed by hand", `git merge -q --no-ff --no-commit other; ${agent}; git commit -qam merge`],
  ["a squash", `git merge -q --squash other; ${agent}`],
  ["a squash that is committed", `${agent}; git commit -qam work; git merge -q --squash other; git commit -qm both`],
  [
    "a squash of the agent's own branch",
    `git checkout -qb mine; ${agent}; git commit -qam work; git checkout -q main; git merge -q --squash mine; git commit -qm x`,
  ],
  ["a rebase", `${agent}; git commit -qam work; git rebase -q other`],
  ["a cherry-pick", `git cherry-pick other; ${agent}`],
  ["a hard reset", `git reset -q --hard other; ${agent}`],
  ["a checkout of one file", `git checkout other -- theirs.ts; ${agent}`],
  ["a stash around a pull", `${agent}; git stash -q; git pull -q ../origin; git stash pop -q`],
  [
    "merging the agent's own branch",
    `git checkout -qb mine; ${agent}; git commit -qam work; git checkout -q main; git commit -qm x --allow-empty; git merge -q --no-edit mine`,
  ],
  [
    "an amended commit",
    `echo x > a.ts.x; git add .; git commit -qm x; git rm -q a.ts.x; ${agent}; git commit -qa --amend -m x`,
  ],
])("after %s only the agent's lines are reported", async (_, script) => {
  const p = diverged();
  await p.start();
  p.sh(script);
  expect(await p.diff()).toEqual(AGENT);
});

test.each([
  ["popped", "git stash pop -q"],
  ["applied", "git stash apply -q"],
])("a stash of the user's that is %s is left out", async (_, command) => {
  const p = folder({ "a.ts": numbered(20) });
  p.write("a.ts", numbered(20, { 18: "user" }));
  p.sh("echo user > new.ts; git stash -qu");
  await p.start();
  p.sh(`${command}; ${agent}`);
  expect(await p.diff()).toEqual(AGENT);
});

test("a revert of the user's commit is the agent's work", async () => {
  const p = folder();
  p.sh("echo user > a.ts; git commit -qam user");
  await p.start();
  p.sh("git revert --no-edit HEAD");
  expect(await p.diff()).toEqual({ "a.ts": ["-user", "+one"] });
});

test("stashing the user's work is no change", async () => {
  const p = folder();
  p.sh("echo user > a.ts; echo user > new.ts");
  await p.start();
  p.sh("git stash -qu");
  expect(await p.diff()).toEqual({});
});

test("a soft reset of the user's commit is no change", async () => {
  const p = folder();
  p.sh("echo user > a.ts; git commit -qam user");
  await p.start();
  p.sh("git reset -q --soft HEAD~");
  expect(await p.diff()).toEqual({});
});

test("without a reflog, commits of the turn are still reported", async () => {
  const p = folder({ "a.ts": numbered(20) });
  p.sh("git config core.logAllRefUpdates false; rm -r .git/logs");
  await p.start();
  p.sh(`${agent}; git commit -qam work`);
  expect(await p.diff()).toEqual(AGENT);
});

test("without a reflog, a pushed commit is reported and a colleague's pulled one is not", async () => {
  const p = folder({ "a.ts": numbered(20) });
  p.sh("git clone -q . ../origin; git remote add origin ../origin");
  p.sh("git config core.logAllRefUpdates false; rm -r .git/logs");
  await p.start();
  p.sh("cd ../origin; echo theirs > b.ts; git add .; GIT_COMMITTER_EMAIL=kim@example.com git commit -qm b");
  p.sh(`git pull -q origin main; ${agent}; git commit -qam work; git push -q origin main:work`);
  expect(await p.diff()).toEqual(AGENT);
});

test.each(["rebase -q other", "merge -q --no-edit other", "pull -q --rebase ../origin"])(
  "work on a branch that was left after `git %s` is reported",
  async (update) => {
    const p = diverged();
    await p.start();
    p.sh(
      `git checkout -qb mine; echo agent > b.ts; git add .; git commit -qm work; git ${update}; git checkout -q main`,
    );
    expect(await p.diff()).toEqual({ "b.ts": ["+agent"] });
  },
);

test.each(["--ff-only", "--no-ff"])(
  "a worktree's commits are reported after a merge with %s and its removal",
  async (how) => {
    const p = diverged();
    await p.start();
    // Commits are dated in whole seconds.
    p.sh(`git worktree add -qb mine ../mine; cd ../mine; ${agent}; git commit -qam work --date 2090-01-01`);
    p.sh(`git merge -q ${how} --no-edit mine; git worktree remove ../mine`);
    expect(await p.diff()).toEqual(AGENT);
  },
);

test("of a merge with a conflict, the agent's resolution is reported and the rest is not", async () => {
  const p = diverged();
  p.write("a.ts", numbered(20, { 18: "ours" }));
  p.commit();
  await p.start();
  p.sh("git merge -q other || true");
  p.write("a.ts", numbered(20, { 18: "both" }));
  p.commit();
  expect(await p.diff()).toEqual({ "a.ts": ["-ours", "+both"] });
});

test("of a rebase with a conflict, the agent's resolution is reported and the rest is not", async () => {
  const p = diverged();
  p.write("a.ts", numbered(20, { 18: "ours" }));
  p.commit();
  await p.start();
  p.sh("git rebase -q other || true");
  p.write("a.ts", numbered(20, { 18: "both" }));
  p.sh("git add .; GIT_EDITOR=true git rebase --continue");
  expect(await p.diff()).toEqual({ "a.ts": ["-ours", "+both"] });
});

test("a subagent's worktree is reported, and one that was there before is not", async () => {
  const p = folder({ "a.ts": numbered(20) });
  p.sh("git worktree add -q ../old");
  await p.start();
  p.sh(
    `echo user > ../old/a.ts; git worktree add -q .claude/wt; cd .claude/wt; ${agent}; git commit -qam work; echo new > b.ts`,
  );
  expect(await p.diff()).toEqual({ ".claude/wt/a.ts": AGENT["a.ts"], ".claude/wt/b.ts": ["+new"] });
});
