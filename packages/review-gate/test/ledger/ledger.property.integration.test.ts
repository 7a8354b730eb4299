import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createMemoryStore } from "@reflexkit/session-store";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createGate } from "../../src/index.ts";
import { OUTAGE } from "../support/project.ts";

const file = fc.constantFrom("old.ts", "new.ts");
const answer = fc.constantFrom("PASS", "FAIL", "FAIL", "UNCERTAIN", "outage");
const step = fc.oneof(
  { weight: 5, arbitrary: fc.record({ do: fc.constant("edit"), file }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constantFrom("undo", "backToFailed"), file }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("beginReview") }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("endReview"), which: fc.nat(), answer }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant("stop"), answer }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant("dismiss") }) },
);

/** One file as the rules describe it. Version 0 is how the turn found it. */
class Model {
  version = 0;
  failed = new Set();
  unclosed = new Set();
  dismissed = new Set();
  judged = new Set([0]);

  moveTo(version) {
    this.version = version;
    if (version === 0) this.unclosed.clear();
    if (this.failed.has(version)) this.unclosed.add(version);
  }

  receive({ version, shown, strict }, verdict) {
    if (version !== this.version || verdict === "outage" || (!strict && this.judged.has(version))) return;
    if (strict) this.judged.add(version);
    if (verdict === "UNCERTAIN") return;
    for (const earlier of shown) if (earlier !== version) this.unclosed.delete(earlier);
    if (verdict === "PASS" && strict) for (const set of [this.failed, this.unclosed]) set.delete(version);
    if (verdict === "FAIL" && !this.dismissed.has(version))
      for (const set of [this.failed, this.unclosed]) set.add(version);
  }

  dismiss() {
    for (const version of this.unclosed) {
      this.failed.delete(version);
      this.dismissed.add(version);
    }
    this.unclosed.clear();
  }

  findings = (name) => [...this.unclosed].map((at) => `${name} v${at} ${at === this.version ? "open" : "unverified"}`);
}

test("edits, reverts, late results, outages and stops in any order leave the findings that a simple model has", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 30, size: "max" }), async (steps) => {
      const home = realpathSync(mkdtempSync(join(tmpdir(), "gate-")));
      try {
        await play(steps, home);
      } finally {
        rmSync(home, { recursive: true });
      }
    }),
    process.env.FUZZ_SECONDS ? {} : { numRuns: 40 },
  );
});

async function play(steps, home) {
  const models = { "old.ts": new Model(), "new.ts": new Model() };
  const textOf = (name, version) => (version === 0 && name === "new.ts" ? null : `${name} v${version}\n`);
  const inFlight = [];
  let [versions, rounds, onCall] = [0, 0, undefined];

  function reviewer({ prompt }) {
    const sent = [...prompt.matchAll(/^1 \+(\w+\.ts) v(\d+)$/gm)].map(([, name, digits]) => {
      const [model, version] = [models[name], Number(digits)];
      for (const at of model.unclosed) expect(prompt).toContain(`Fault in ${name} v${at}.`);
      return { name, version, shown: [...model.unclosed], strict: !prompt.includes("still working") };
    });
    return new Promise((resolve) =>
      onCall((verdict) => {
        for (const part of sent) models[part.name].receive(part, verdict);
        const findings = sent.map(({ name, version }) => ({ file: name, problem: `Fault in ${name} v${version}.` }));
        const text = JSON.stringify({ verdict, findings: verdict === "FAIL" ? findings : [] });
        resolve(verdict === "outage" ? OUTAGE : { ok: true, text });
      }),
    );
  }

  const settings = { quietSeconds: 0, intervalSeconds: 0, maxConcurrent: 100, turnCalls: 1000, pauseMinutes: 0 };
  const gate = createGate({
    project: home,
    store: createMemoryStore(),
    snapshots: join(home, ".cache"),
    reviewer,
    settings,
  });
  const session = gate.session("one");

  async function moveTo(name, version) {
    const [path, before, text] = [join(home, name), textOf(name, models[name].version), textOf(name, version)];
    if (text === null) rmSync(path, { force: true });
    else writeFileSync(path, text);
    models[name].moveTo(version);
    await session.noteEdit({ path, before });
  }

  async function endReview(index, verdict) {
    for (const { reply, done } of inFlight.splice(index, 1)) {
      reply(verdict);
      await done;
    }
  }

  const actions = {
    edit: ({ file }) => moveTo(file, ++versions),
    undo: ({ file }) => moveTo(file, 0),
    backToFailed: ({ file }) => moveTo(file, [...models[file].failed].at(0) ?? 0),
    async beginReview() {
      const call = Promise.withResolvers();
      onCall = call.resolve;
      const done = session.reviewWhenQuiet();
      const reply = await Promise.race([call.promise, done.then(() => undefined)]);
      if (reply) inFlight.push({ reply, done });
    },
    endReview: ({ which, answer }) => endReview(which % (inFlight.length || 1), answer),
    async stop({ answer }) {
      while (inFlight.length > 0) await endReview(0, answer);
      onCall = (reply) => reply(answer);
      const { hold } = await session.stop();
      const all = Object.values(models);
      expect(hold).toBe(rounds < 3 && all.some(({ unclosed, version }) => unclosed.has(version)));
      if (hold) rounds++;
      if (answer !== "outage") expect(all.filter(({ judged, version }) => !judged.has(version))).toEqual([]);
    },
    async dismiss() {
      await gate.dismiss("all");
      for (const model of Object.values(models)) model.dismiss();
    },
  };

  writeFileSync(join(home, "old.ts"), textOf("old.ts", 0));
  await session.startTurn({ byPerson: true });
  for (const step of [...steps, { do: "stop", answer: "PASS" }]) {
    await actions[step.do](step);
    const found = (await gate.findings()).map(({ problem, status }) => `${problem.slice(9, -1)} ${status}`);
    expect(found.sort()).toEqual(
      Object.entries(models)
        .flatMap(([name, model]) => model.findings(name))
        .sort(),
    );
  }
}
