import { expect, test } from "vitest";
import { GateError } from "../../src/index.ts";
import { fail, OUTAGE, project, UNCERTAIN } from "../support/project.ts";

test("the working tree is reviewed once, and its FAIL stays open without blocking a stop", async () => {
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
  expect(p.prompts[0]).toMatch(/commit messages:\n<.*>\na\n</);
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
    line: "Not reviewed. Not covered: a.ts (the reviewer was not available). No connection. Check the network.",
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

test("a report has the reason for an UNCERTAIN and the remarks on a PASS, also when nothing is sent again", async () => {
  const p = project();
  p.write("a.ts", "two\n");
  const remark = { file: "a.ts", line: 1, problem: "Customers are under-refunded 100x.", severity: "medium" };
  p.replies.push(UNCERTAIN, JSON.stringify({ verdict: "PASS", summary: "Fine.", findings: [remark] }));
  expect(await p.gate().review()).toMatchObject({
    summary: "Cannot tell.",
    line: "Review: UNCERTAIN (1 file). The reviewer says: Cannot tell.",
  });
  for (let again = 0; again < 2; again++) {
    expect(await p.gate().review()).toMatchObject({
      remarks: [remark],
      line: "Review: PASS (1 file). Remarks: a.ts:1 Customers are under-refunded 100x.",
    });
  }
  expect(p.prompts).toHaveLength(2);
});

test("the work in a submodule and a change of mode are reviewed, and installed packages are named", async () => {
  const p = project();
  p.sh("git init -q lib; cd lib; echo old > x.ts; git add .; git commit -qm x; cd ..; git submodule add -q ./lib lib");
  p.commit();
  p.sh("echo new > lib/x.ts; git -C lib commit -qam new; chmod +x a.ts; mkdir env; touch env/pyvenv.cfg");
  expect((await p.gate().review()).line).toBe("Review: PASS (2 files). Not covered: env (installed packages).");
  expect(p.sent()).toEqual({ "lib/x.ts": ["-old", "+new"] });
  expect(p.prompts[0]).toContain("now 100755");
});
