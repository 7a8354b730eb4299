import { appendFileSync, readFileSync } from "node:fs";
import { createMemoryStore } from "@reflexkit/session-store";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { OUTAGE, project } from "../support/project.ts";

const session = fc.constantFrom("one", "one", "two");
const bad = fc.boolean();
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ do: fc.constant("edit"), session, bad }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("shell"), session, bad }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant("lateShell"), session, bad }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("type"), file: fc.constantFrom("shared.ts", "user.ts"), bad }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constantFrom("mend", "background", "interrupt"), session }) },
  { weight: 5, arbitrary: fc.record({ do: fc.constant("stop"), session, answers: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constant("outage"), on: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant("pause"), minutes: fc.constantFrom(2, 20) }) },
);

test("with two sessions, a user and outages, no PASS covers an unjudged line and nobody is blocked for another's", async () => {
  const runs = process.env.FUZZ_SECONDS ? {} : { numRuns: 15 };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 20, size: "max" }), play), runs);
});

/** Every line names its author, and the reviewer fails each added line that is marked as a bug. */
async function play(steps) {
  const judged = new Set();
  const running = new Set();
  // After a program has run, nobody can tell whether it also wrote a file that the user or a tool has since written.
  const [ranProgram, inDoubt] = [new Set(), new Set()];
  let [isDown, count] = [false, 0];

  async function reviewer({ prompt }) {
    if (isDown) return OUTAGE;
    const findings = Object.entries(p.sent([prompt])).flatMap(([file, lines]) =>
      lines.flatMap((line) => {
        if (!prompt.includes("still working")) judged.add(line);
        return /^\+.* bug$/.test(line) ? { file, problem: line.slice(1) } : [];
      }),
    );
    return { ok: true, text: JSON.stringify({ verdict: findings.length > 0 ? "FAIL" : "PASS", findings }) };
  }

  const names = ["shared.ts", "user.ts", "one.ts", "two.ts"];
  const files = Object.fromEntries(names.map((name) => [name, `start of ${name}\n`]));
  const p = project(files, { git: false, watched: true, store: createMemoryStore(), reviewer, hostPid: process.pid });
  const read = (name) => readFileSync(p.path(name), "utf8");
  const line = (author, bad) => `${author} ${++count}${bad ? " bug" : ""}\n`;
  const linesBy = (author) => names.flatMap((name) => read(name).match(new RegExp(`^${author} .*`, "gm")) ?? []);

  async function stop({ session, answers }) {
    const {
      hold,
      findings,
      forUser = "",
    } = await p.session(session).stop({ lastMessage: answers ? "No." : undefined });
    const own = linesBy(session);
    if (forUser.includes("PASS")) expect(own.filter((text) => !judged.has(`+${text}`))).toEqual([]);
    if (hold)
      for (const { problem, status } of findings)
        if (status === "open") expect([...own, ...inDoubt]).toContain(problem);
    if (!hold) running.delete(session);
  }

  const actions = {
    edit: ({ session, bad }) => p.edit("shared.ts", read("shared.ts") + line(session, bad), session),
    mend: ({ session }) =>
      p.edit("shared.ts", read("shared.ts").replace(new RegExp(`^${session} .* bug\n`, "gm"), ""), session),
    shell({ session, bad }) {
      const end = p.begin(session);
      appendFileSync(p.path(`${session}.ts`), line(session, bad));
      end();
    },
    // The shell writes once the turn is over. Had the user typed while it ran, that would be in real doubt.
    async lateShell({ session, bad }) {
      await stop({ session });
      const end = p.begin(session, { background: true });
      appendFileSync(p.path(`${session}.ts`), line(session, bad));
      end();
    },
    type({ file, bad }) {
      const text = line("user", bad);
      if (file === "shared.ts" && ranProgram.size > 0) inDoubt.add(text.trim());
      appendFileSync(p.path(file), text);
    },
    background: ({ session }) => p.background(session),
    async interrupt({ session }) {
      await p.session(session).interrupt({ running: true });
      running.delete(session);
    },
    outage: ({ on }) => (isDown = on),
    pause: ({ minutes }) => (p.time.offset += minutes * 60_000),
    stop,
  };

  const recovery = [
    { do: "outage", on: false },
    { do: "pause", minutes: 20 },
    { do: "stop", session: "one" },
    { do: "stop", session: "two" },
  ];
  for (const step of [...steps, ...recovery]) {
    if (step.session && !running.has(step.session)) {
      await p.start(step.session);
      ranProgram.delete(step.session);
    }
    if (/shell/i.test(step.do)) ranProgram.add(step.session);
    if (step.session) running.add(step.session);
    await actions[step.do](step);
  }
  expect([...linesBy("one"), ...linesBy("two")].filter((text) => !judged.has(`+${text}`))).toEqual([]);
  expect([...judged].filter((text) => text.startsWith("+user") && !inDoubt.has(text.slice(1)))).toEqual([]);
}
