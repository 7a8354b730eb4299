import { expect, onTestFinished, test, vi } from "vitest";
import { numbered, project, textUnder } from "../support/project.ts";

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

test.each(["skip-worktree", "assume-unchanged"])(
  "of a file marked %s, just the agent's change is reviewed",
  async (flag) => {
    const p = project({ "a.ts": numbered(3), "b.ts": numbered(3) });
    p.sh(`git update-index --${flag} a.ts b.ts; echo user >> a.ts; echo user >> b.ts`);
    await p.start();
    await p.edit("a.ts", `${numbered(3)}user\ntool\n`);
    p.sh("echo shell >> b.ts");
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["+tool"], "b.ts": ["+shell"] });
  },
);

test.each(["git init -q --object-format=sha256", "git init -q; git config index.version 4"])(
  "a marked file is found in the index of `%s`",
  async (init) => {
    const p = project({ "a.ts": "one\n", "b.ts": "two\n" }, { git: false });
    p.sh(`${init}; git add .; git commit -qm start; git update-index --assume-unchanged b.ts`);
    await p.start();
    p.sh("echo agent >> b.ts");
    await p.stop();
    expect(p.sent()).toEqual({ "b.ts": ["+agent"] });
  },
);

test("UTF-16 is reviewed, and a source file that gains a NUL is named", async () => {
  const p = project();
  await p.start();
  p.write("run.ps1", Buffer.from("\uFEFFagent\r\n", "utf16le"));
  p.write("a.ts", 'split("\0")\n');
  expect((await p.stop()).forUser).toBe("Review: UNCERTAIN (1 file). Not covered: a.ts (no longer text).");
  expect(p.sent()).toEqual({ "run.ps1": ["+agent"] });
});

test.each([
  ["cd wt && make", "echo agent >> a.ts", ["wt"]],
  ["git -C wt commit -a", "echo agent >> a.ts; git commit -qam work", ["wt"]],
  ["ls wt", "true", []],
  ["make", "echo user >> a.ts", []],
])("after `%s`, with `%s` run in an older worktree, %j is not covered", async (command, change, named) => {
  const p = project(undefined, { commandsOf: async () => [command] });
  p.sh("git worktree add -q wt");
  await p.start();
  p.sh(`cd wt; ${change}`);
  expect((await p.stop()).notCovered.map(({ path }) => path)).toEqual(named);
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
