import { expect, test } from "vitest";
import { fail, numbered, project } from "../support/project.ts";

const AGENT = { "a.ts": ["-line 2", "+agent"] };
const agent = "sed -i.bak 's/^line 2$/agent/' a.ts; rm a.ts.bak";

/** The branch `other`, and a clone's `main`, change the far end of a.ts and add a file. */
function diverged() {
  const p = project({ "a.ts": numbered(20) });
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
])("after %s only the agent's lines are reviewed", async (_, script) => {
  const p = diverged();
  await p.start();
  p.sh(script);
  expect((await p.stop()).notCovered).toEqual([]);
  expect(p.sent()).toEqual(AGENT);
});

test.each([
  ["popped", "git stash pop -q"],
  ["applied", "git stash apply -q"],
])("a stash of the user's that is %s is left out", async (_, command) => {
  const p = project({ "a.ts": numbered(20) });
  p.write("a.ts", numbered(20, { 18: "user" }));
  p.sh("echo user > new.ts; git stash -qu");
  await p.start();
  p.sh(`${command}; ${agent}`);
  await p.stop();
  expect(p.sent()).toEqual(AGENT);
});

test("a revert of the user's commit is the agent's work", async () => {
  const p = project();
  p.sh("echo user > a.ts; git commit -qam user");
  await p.start();
  p.sh("git revert --no-edit HEAD");
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["-user", "+one"] });
});

test("a repository that a shell makes inside this one is named as not covered, and an older one is not", async () => {
  const p = project();
  p.sh("git init -q old; touch -t 202001010000 old/.git/HEAD");
  await p.start();
  p.sh("echo two > a.ts; git init -q web; echo one > web/b.ts");
  expect((await p.stop()).forUser).toBe(
    "Review: UNCERTAIN (1 file). Not covered: web (a new repository, of which only tool edits are seen).",
  );
});

test("stashing the user's work is no change", async () => {
  const p = project();
  p.sh("echo user > a.ts; echo user > new.ts");
  await p.start();
  p.sh("git stash -qu");
  await p.stop();
  expect(p.prompts).toEqual([]);
});

test("a soft reset of the user's commit is no change", async () => {
  const p = project();
  p.sh("echo user > a.ts; git commit -qam user");
  await p.start();
  p.sh("git reset -q --soft HEAD~");
  await p.stop();
  expect(p.prompts).toEqual([]);
});

test("without a reflog, commits of the turn are still reviewed", async () => {
  const p = project({ "a.ts": numbered(20) });
  p.sh("git config core.logAllRefUpdates false; rm -r .git/logs");
  await p.start();
  p.sh(`${agent}; git commit -qam work`);
  await p.stop();
  expect(p.sent()).toEqual(AGENT);
});

test("without a reflog, a pushed commit is reviewed and a colleague's pulled one is not", async () => {
  const p = project({ "a.ts": numbered(20) });
  p.sh("git clone -q . ../origin; git remote add origin ../origin");
  p.sh("git config core.logAllRefUpdates false; rm -r .git/logs");
  await p.start();
  p.sh("cd ../origin; echo theirs > b.ts; git add .; GIT_COMMITTER_EMAIL=kim@example.com git commit -qm b");
  p.sh(`git pull -q origin main; ${agent}; git commit -qam work; git push -q origin main:work`);
  await p.stop();
  expect(p.sent()).toEqual(AGENT);
});

test.each(["rebase -q other", "merge -q --no-edit other", "pull -q --rebase ../origin"])(
  "work on a branch that was left after `git %s` is reviewed",
  async (update) => {
    const p = diverged();
    await p.start();
    p.sh(
      `git checkout -qb mine; echo agent > b.ts; git add .; git commit -qm work; git ${update}; git checkout -q main`,
    );
    await p.stop();
    expect(p.sent()).toEqual({ "b.ts": ["+agent"] });
  },
);

test.each(["--ff-only", "--no-ff"])(
  "a worktree's commits are reviewed after a merge with %s and its removal",
  async (how) => {
    const p = diverged();
    await p.start();
    // Commits are dated in whole seconds.
    p.sh(`git worktree add -qb mine ../mine; cd ../mine; ${agent}; git commit -qam work --date 2090-01-01`);
    p.sh(`git merge -q ${how} --no-edit mine; git worktree remove ../mine`);
    await p.stop();
    expect(p.sent()).toEqual(AGENT);
  },
);

test("work committed to a branch that was then left is reviewed, holds the stop, and is listed on that branch", async () => {
  const p = diverged();
  p.replies.push(fail());
  await p.start();
  p.sh(`git checkout -q other; ${agent}; git commit -qam work; git checkout -q main`);
  expect((await p.stop()).hold).toBe(true);
  expect(p.sent()).toEqual(AGENT);
  expect(await p.findings()).toEqual([]);
  p.sh("git checkout -q other");
  expect(await p.findings()).toEqual(["a.ts open"]);
  p.sh("echo fixed >> a.ts; git commit -qam fix; git checkout -q main");
  expect(await p.stop()).toMatchObject({ hold: false, forUser: "Review: PASS (1 file)." });
});

test("of a merge with a conflict, the agent's resolution is reviewed and the rest is not", async () => {
  const p = diverged();
  p.write("a.ts", numbered(20, { 18: "ours" }));
  p.commit();
  await p.start();
  p.sh("git merge -q other || true");
  await p.edit("a.ts", numbered(20, { 18: "both" }));
  p.commit();
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["-ours", "+both"] });
});

test("of a rebase with a conflict, the agent's resolution is reviewed and the rest is not", async () => {
  const p = diverged();
  p.write("a.ts", numbered(20, { 18: "ours" }));
  p.commit();
  await p.start();
  p.sh("git rebase -q other || true");
  p.write("a.ts", numbered(20, { 18: "both" }));
  p.sh("git add .; GIT_EDITOR=true git rebase --continue");
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["-ours", "+both"] });
});

test("a subagent's worktree is reviewed, and one that was there before is not", async () => {
  const p = project({ "a.ts": numbered(20) });
  p.sh("git worktree add -q ../old");
  await p.start();
  p.sh(
    `echo user > ../old/a.ts; git worktree add -q .claude/wt; cd .claude/wt; ${agent}; git commit -qam work; echo new > b.ts`,
  );
  await p.stop();
  expect(p.sent()).toEqual({ ".claude/wt/a.ts": AGENT["a.ts"], ".claude/wt/b.ts": ["+new"] });
});

test("a worktree that the agent enters is reviewed from then on", async () => {
  const p = project();
  p.sh("git worktree add -q wt; echo user > wt/b.ts");
  await p.start();
  await p.session().startTurn({ byPerson: false, cwd: p.path("wt") });
  p.write("wt/a.ts", "agent\n");
  await p.stop();
  expect(p.sent()).toEqual({ "wt/a.ts": ["-one", "+agent"] });
});

test("edits in a worktree that was merged and removed are reviewed", async () => {
  const p = project();
  await p.start();
  p.sh("git worktree add -q wt");
  await p.edit("wt/a.ts", "agent\n");
  p.sh("git -C wt commit -qam work; git merge -q wt; git worktree remove wt");
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["-one", "+agent"] });
});

test.each([
  ["nested repository", ""],
  ["submodule", "git submodule add -q ./lib lib && git commit -qm lib"],
])("a shell change in a %s is named as not covered, and the user's earlier one is not", async (_, adopt) => {
  const p = project();
  p.sh("git init -q lib; cd lib; echo a > a.ts; git add .; git -c user.name=n -c user.email=e@x commit -qm a");
  p.sh(`${adopt}\necho user > lib/mine.ts`);
  await p.start();
  expect((await p.stop()).notCovered).toEqual([]);
  await p.start();
  p.sh("echo agent >> lib/a.ts; echo new > b.ts");
  const { notCovered, forUser } = await p.stop();
  expect(notCovered).toEqual([{ path: "lib", reason: expect.stringContaining("only tool edits are seen") }]);
  expect(forUser).not.toContain("PASS");
});

test("tool edits in a nested repository are reviewed", async () => {
  const p = project();
  p.sh("git init -q lib; echo old > lib/x.ts");
  await p.start();
  await p.edit("lib/x.ts", "new\n");
  await p.stop();
  expect(p.sent()).toEqual({ "lib/x.ts": ["-old", "+new"] });
});
