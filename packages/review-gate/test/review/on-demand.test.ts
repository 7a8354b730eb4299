import { expect, test } from "vitest";
import { GateError } from "../../src/index.ts";
import { fail, OUTAGE, project } from "../support/project.ts";

test("the working tree is reviewed once, and its FAIL stays open without holding a stop", async () => {
  const p = project();
  p.sh("echo bad > a.ts; echo new > b.ts");
  p.replies.push(fail());
  const progress = [];
  const report = await p.gate().review({ request: "Add b.", onProgress: (...step) => progress.push(step) });
  expect(report).toMatchObject({ verdict: "FAIL", files: ["a.ts", "b.ts"], findings: [{ file: "a.ts", line: 1 }] });
  expect(report.text).toContain("Fix: Release it.");
  expect(progress).toEqual([[1, 1]]);
  expect((await p.gate().review()).verdict).toBe("FAIL");
  expect(p.prompts).toHaveLength(1);
  await p.start();
  expect((await p.stop()).hold).toBe(false);
});

test("a clean tree makes no call", async () => {
  const p = project();
  expect(await p.gate().review()).toMatchObject({ verdict: "NOTHING", line: "Review: nothing to review." });
  expect(p.prompts).toEqual([]);
});

test("with a base, all since the branching is reviewed, and nothing that the base gained since", async () => {
  const p = project();
  p.sh(
    "git branch mine; echo main > m.ts; git add .; git commit -qm m; git checkout -q mine; echo two > a.ts; git commit -qam a; echo new > b.ts",
  );
  expect((await p.gate().review({ base: "main" })).verdict).toBe("PASS");
  expect(p.sent()).toEqual({ "a.ts": ["-one", "+two"], "b.ts": ["+new"] });
});

test("a branch that is not checked out is reviewed, and leaves the working tree's findings alone", async () => {
  const p = project();
  p.sh("git checkout -qb mine; echo bad > a.ts; git commit -qam a; git checkout -q main; echo user > b.ts");
  p.replies.push(fail());
  expect(await p.gate().review({ branch: "mine" })).toMatchObject({ verdict: "FAIL", findings: [{ status: "open" }] });
  expect(p.sent()).toEqual({ "a.ts": ["-one", "+bad"] });
  expect(await p.findings()).toEqual([]);
});

test("an outage is reported with its remedy", async () => {
  const p = project();
  p.write("a.ts", "two\n");
  p.replies.push(OUTAGE);
  expect(await p.gate().review()).toMatchObject({
    verdict: "UNCERTAIN",
    line: "Not reviewed. Not covered: a.ts (the review could not be had). No connection. Check the network.",
  });
});

test("an unknown ref, an option in its place and a folder outside git are refused by name", async () => {
  const gate = project().gate();
  await expect(gate.review({ branch: "nope" })).rejects.toThrow(
    new GateError('"nope" is no branch, tag or commit of this repository.'),
  );
  await expect(gate.review({ base: "--all" })).rejects.toThrow('"--all" is no branch');
  await expect(project({}, { git: false }).gate().review()).rejects.toThrow("is in no git repository");
});
