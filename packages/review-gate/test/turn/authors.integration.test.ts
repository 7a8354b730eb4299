import { describe, expect, test } from "vitest";
import { fail, numbered, project } from "../support/project.ts";

async function watched(...sessions) {
  const p = project({ "a.ts": numbered(9), "b.ts": "two\n" }, { watched: true });
  for (const id of sessions.length > 0 ? sessions : ["one"]) await p.start(id);
  return p;
}

describe("the user's typing", () => {
  test("while the agent only answers a question is no change", async () => {
    const p = await watched();
    p.write("a.ts", "half written(\n");
    expect(await p.stop()).toEqual({ hold: false, findings: [], notCovered: [] });
    expect(p.prompts).toEqual([]);
  });

  test("between the agent's calls is left out", async () => {
    const p = await watched();
    p.call("echo agent > c.ts");
    p.sh("echo user > b.ts; echo user > d.ts");
    p.call("git add -A; git commit -qm all");
    await p.stop();
    expect(p.sent()).toEqual({ "c.ts": ["+agent"] });
  });

  test("before, between and after the agent's edits of the same file is left out", async () => {
    const p = await watched();
    const lines = {};
    for (const line of [1, 3, 5, 7, 9]) {
      const isAgent = line === 3 || line === 7;
      lines[line] = isAgent ? `agent ${line}` : `user ${line}`;
      await (isAgent ? p.edit : p.write)("a.ts", numbered(9, lines));
    }
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-line 3", "+agent 3", "-line 7", "+agent 7"] });
  });

  test("in a file that the agent's program may also have changed is reviewed with it", async () => {
    const p = await watched();
    await p.edit("b.ts", "tool\n");
    p.call("echo program >> b.ts");
    p.sh("echo user >> b.ts");
    await p.stop();
    expect(p.sent()).toEqual({ "b.ts": ["-two", "+tool", "+program", "+user"] });
  });

  test("after a blocked stop does not hide the shell change in the same file", async () => {
    const p = await watched();
    p.call("echo bad >> b.ts");
    p.replies.push(fail("b.ts"));
    await p.stop();
    p.sh("echo user >> b.ts");
    await p.stop();
    expect(p.prompts[1]).toContain("+bad");
  });
});

describe("with two sessions in a checkout", () => {
  test("a formatter's changes are its session's, whichever stops first", async () => {
    const p = await watched("one", "two");
    p.call("true", "two");
    p.call("echo formatted > b.ts", "one");
    p.call("true", "two");
    p.replies.push(fail("b.ts"));
    expect(await p.stop("two")).toEqual({ hold: false, findings: [], notCovered: [] });
    expect((await p.stop("one")).hold).toBe(true);
  });

  test("a change while both ran a program is reviewed for both, and each is told of the doubt", async () => {
    const p = await watched("one", "two");
    const end = p.begin("two");
    p.call("echo bad > b.ts", "one");
    end();
    p.replies.push(fail("b.ts"));
    for (const id of ["two", "one"])
      expect((await p.stop(id)).forAgent).toContain("Someone else may have changed b.ts.");
    expect(p.prompts).toHaveLength(1);
  });

  test("a call that never ended, of a session that is gone, claims nothing", async () => {
    const p = await watched("one", "two");
    p.begin("two");
    await p.session("two").interrupt({ running: false });
    p.begin("one", { background: true });
    p.write("b.ts", "by the background shell\n");
    expect((await p.stop("one")).forUser).toBe("Review: PASS (1 file).");
  });

  test("a shell change stays its session's when the other edits the file afterwards", async () => {
    const p = await watched("one", "two");
    p.call("echo ours >> a.ts", "one");
    await p.edit("a.ts", `${numbered(9, { 2: "theirs" })}ours\n`, "two");
    await p.stop("one");
    await p.stop("two");
    expect(p.prompts.map((prompt) => p.sent([prompt]))).toEqual([
      { "a.ts": ["+ours"] },
      { "a.ts": ["-line 2", "+theirs"] },
    ]);
  });
});

describe("a background shell's write after the turn", () => {
  async function writtenLate() {
    const p = await watched();
    const end = p.begin("one", { background: true });
    await p.edit("a.ts", numbered(9, { 1: "judged" }));
    await p.stop();
    p.sh("echo late >> a.ts");
    end();
    p.write("b.ts", "user\n");
    return p;
  }

  test("is reviewed in the next turn, without what was judged or what the user did afterwards", async () => {
    const p = await writtenLate();
    await p.session().startTurn({ byPerson: false, prompt: "<task-notification>" });
    expect((await p.stop()).forUser).toBe("Review: PASS (1 file).");
    expect(p.sent(p.prompts.slice(1))).toEqual({ "a.ts": ["+late"] });
  });

  test("is reviewed by the next session if its own has closed", async () => {
    const p = await writtenLate();
    await p.session().interrupt({ running: false });
    await p.start("two");
    await p.stop("two");
    expect(p.sent(p.prompts.slice(1))).toEqual({ "a.ts": ["+late"] });
  });
});
