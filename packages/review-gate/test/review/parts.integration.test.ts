import { expect, test } from "vitest";
import { fail, numbered, OUTAGE, PASS, project } from "../support/project.ts";

async function reviewed(files, ...replies) {
  const p = project();
  p.replies.push(...replies);
  await p.start();
  for (const [name, text] of Object.entries(files)) p.write(name, text);
  return { ...p, outcome: await p.stop() };
}

test("a large change is split and sent whole, and a FAIL in any part counts", async () => {
  const p = await reviewed({ "big.ts": numbered(20_000) }, PASS, fail("big.ts"));
  expect(p.prompts).toHaveLength(3);
  expect(p.sent()["big.ts"]).toHaveLength(20_000);
  expect(p.outcome).toMatchObject({ hold: true, notCovered: [] });
});

test("a split review that breaks off is no pass", async () => {
  const p = await reviewed({ "big.ts": numbered(20_000) }, PASS, OUTAGE);
  expect(p.outcome.forUser).toBe("Not reviewed. Not covered: big.ts (the reviewer was not available).");
});

test("a FAIL in the first piece of a review that breaks off leaves the file to be reviewed again", async () => {
  const p = await reviewed({ "big.ts": numbered(20_000) }, fail("big.ts"), OUTAGE);
  expect(p.outcome.hold).toBe(true);
  await p.gate().dismiss("all");
  p.replies.push(OUTAGE);
  expect((await p.stop()).forUser).toMatch(/^Not reviewed/);
});

test("what does not fit is said, is never shown as PASS, and is not sent over and over", async () => {
  const p = await reviewed({ "a.ts": "two\n", "big.ts": numbered(100_000), "huge.ts": "x\n".repeat(3_000_000) });
  expect(p.outcome.forUser).toBe(
    "Review: UNCERTAIN (1 file). Not covered: huge.ts (larger than 4 MB), big.ts (too large for one review).",
  );
  expect((await p.session().undelivered()).map(({ verdict }) => verdict)).toEqual(["UNCERTAIN"]);
  await p.stop();
  expect(p.prompts).toHaveLength(1);
});

test("one very long line is sent in pieces", async () => {
  const p = await reviewed({ "line.ts": `${"x ".repeat(100_000)}end\n` });
  expect(Math.max(...p.prompts.map(({ length }) => length))).toBeLessThan(85_000);
  expect(
    p
      .sent()
      ["line.ts"].map((piece) => piece.slice(1))
      .join(""),
  ).toBe(`${"x ".repeat(100_000)}end`);
});

test("files past the two thousandth are listed as not covered", async () => {
  const p = await reviewed(Object.fromEntries(Array.from({ length: 2001 }, (_, n) => [`${1000 + n}.ts`, `${n}\n`])));
  expect(p.outcome.forUser).toBe("Review: UNCERTAIN (2000 files). Not covered: 3000.ts (too many changed files).");
});

test("a turn's calls are capped, handwritten code goes first, and the rest is caught up in the next turn", async () => {
  const p = project(undefined, { settings: { turnCalls: 1 } });
  await p.start();
  for (const name of ["a1.ts", "a2.ts"]) p.write(name, numbered(6000, {}, name));
  await p.edit("z.ts", numbered(3000));
  expect((await p.stop()).forUser).toMatch(
    /^Review: UNCERTAIN \(1 file\)\. Not covered: a1\.ts \(past the limit of calls\)/,
  );
  expect(Object.keys(p.sent())).toEqual(["z.ts"]);
  for (const verdict of ["UNCERTAIN", "PASS"]) {
    await p.start();
    expect((await p.stop()).forUser).toContain(`Review: ${verdict} (1 file).`);
  }
  expect(Object.keys(p.sent())).toEqual(["z.ts", "a1.ts", "a2.ts"]);
});
