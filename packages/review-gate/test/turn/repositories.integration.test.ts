import { expect, onTestFinished, test, vi } from "vitest";
import { fail, numbered, project, textUnder } from "../support/project.ts";

/** Commits `name` through a filter, as git-crypt and nbstripout do. */
function filtered(filter, clean, name, text) {
  const p = project({ ".gitattributes": `${name} filter=${filter}\n` });
  p.sh(`git config filter.${filter}.clean '${clean}'`);
  p.write(name, text);
  // Git reads a file again, with the filter off, if it is as new as the index.
  p.sh(`touch -t 202001010000 ${name}`);
  p.commit();
  return p;
}

test("a file that the repository keeps encrypted is neither sent nor stored, nor is a copy", async () => {
  const p = filtered("git-crypt", "gzip -n", "prod.yml", "customer: Giraffe Holdings\n");
  await p.start();
  await p.edit("prod.yml", "customer: Giraffe Holdings\nseats: 200\n");
  p.sh("cp prod.yml copy.yml; echo agent > a.ts");
  expect((await p.stop()).notCovered.map(({ path }) => path).sort()).toEqual(["copy.yml", "prod.yml"]);
  await p.gate().review();
  expect(p.sent()).toEqual({ "a.ts": ["+agent"] });
  expect(textUnder(p.state)).not.toContain("Giraffe");
});

test("what a filter keeps out of commits is not taken for the agent's change", async () => {
  const p = filtered("strip", "grep -v output", "n.ipynb", "cell\noutput of the user\n");
  await p.start();
  p.sh("echo agent >> n.ipynb");
  await p.stop();
  expect(p.sent()).toEqual({ "n.ipynb": ["+agent"] });
});

test("UTF-16 is reviewed, and a source file that gains a NUL is named", async () => {
  const p = project();
  await p.start();
  p.write("run.ps1", Buffer.from("\uFEFFagent\r\n", "utf16le"));
  p.write("a.ts", 'split("\0")\n');
  expect((await p.stop()).forUser).toBe("Review: UNCERTAIN (1 file). Not covered: a.ts (no longer text).");
  expect(p.sent()).toEqual({ "run.ps1": ["+agent"] });
});

test("a repository of dotfiles in the home folder neither hides a project's edits nor adds its own", async () => {
  const p = project(undefined, { git: false });
  vi.stubEnv("HOME", p.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  p.sh("cd ..; git init -q; echo '*' > .gitignore; echo one > .profile; git add -f .profile; git commit -qm dots");
  await p.start();
  await p.edit("a.ts", "agent\n");
  p.sh("echo user >> ../.profile");
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["-one", "+agent"] });
});

test("work committed to a branch that was then left is reviewed, blocks the stop, and is listed on that branch", async () => {
  const p = project({ "a.ts": numbered(20) });
  p.sh("git branch other");
  p.replies.push(fail());
  await p.start();
  p.sh(
    `git checkout -q other; sed -i.bak 's/^line 2$/agent/' a.ts; rm a.ts.bak; git commit -qam work; git checkout -q main`,
  );
  expect((await p.stop()).hold).toBe(true);
  expect(p.sent()).toEqual({ "a.ts": ["-line 2", "+agent"] });
  expect(await p.findings()).toEqual([]);
  p.sh("git checkout -q other");
  expect(await p.findings()).toEqual(["a.ts open"]);
  p.sh("echo fixed >> a.ts; git commit -qam fix; git checkout -q main");
  expect(await p.stop()).toMatchObject({ hold: false, forUser: "Review: PASS (1 file)." });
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
  ["cd wt && make", "echo agent >> a.ts", { "wt/a.ts": ["+agent"] }],
  ["git -C wt commit -a", "echo agent >> a.ts; git commit -qam work", { "wt/a.ts": ["+agent"] }],
  ["make", "echo user >> a.ts", {}],
])("after `%s`, with `%s` run in an older worktree, %j is reviewed", async (command, change, sent) => {
  const p = project(undefined, { commandsOf: async () => [command] });
  p.sh("GIT_COMMITTER_DATE=2020-01-01T00:00 git worktree add -q wt; echo user > wt/mine.ts");
  await p.start();
  p.sh(`cd wt; ${change}`);
  await p.stop();
  expect(p.sent()).toEqual(sent);
});

test("in a folder of repositories, a shell edit and a commit in a submodule are reviewed, and an encrypted file is not", async () => {
  const p = project(
    { "api/a.ts": "one\n", "api/lib/b.ts": "one\n", "api/.gitattributes": "*.yml filter=git-crypt\n" },
    { git: false },
  );
  p.sh("cd api/lib; git init -q; git add .; git commit -qm b; cd ..; git init -q; git submodule add -q ./lib lib");
  p.sh("cd api; git add .; git commit -qm a; git config filter.git-crypt.clean cat");
  await p.start();
  p.sh("cd api; echo two > a.ts; echo 'customer: Giraffe' > prod.yml; cd lib; echo two > b.ts; git commit -qam two");
  expect((await p.stop()).forUser).toBe("Review: PASS (2 files). Not covered: api/prod.yml (withheld as secret).");
  expect(p.sent()).toEqual({ "api/a.ts": ["-one", "+two"], "api/lib/b.ts": ["-one", "+two"] });
});
