import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { interleave, measure, printTable, round } from "../../../bench/measure.ts";
import { openStore } from "../dist/node.js";

const root = mkdtempSync(join(tmpdir(), "session-store-"));
const store = openStore({ root });
const event = (turn: number) => ({ turn, tool: "Bash", command: "git commit -m 'Fix the parser'", action: "pause" });
const events = (length: number) => Array.from({ length }, (_, turn) => event(turn));
const unbounded = { maxRecords: 100_000, maxBytes: 64 * 1024 * 1024 };

/** Gives a session this many events, and a claim for each. */
async function fillSession(length: number) {
  const session = store.session(`${length} events`);
  await session.log("events", unbounded).append(...events(length));
  for (let turn = 0; turn < length; turn++) await session.claim(`call ${turn}`);
}

/** A hook in a fresh process, timed from its first import to its last write. */
function hookIn(session: string): () => number {
  const file = join(root, `${session}.mjs`);
  writeFileSync(
    file,
    `const start = performance.now();
    const { openStore } = await import(${JSON.stringify(new URL("../dist/node.js", import.meta.url))});
    const session = openStore({ root: ${JSON.stringify(root)} }).session(${JSON.stringify(session)});
    const log = session.log("events", ${JSON.stringify(unbounded)});
    await session.claim("call " + Math.random());
    await log.append(${JSON.stringify(event(0))});
    await log.read({ last: 10 });
    console.log(performance.now() - start);`,
  );
  return () => Number(execFileSync(process.execPath, [file]));
}

try {
  const lengths = [100, 1000, 10_000];
  for (const length of lengths) await fillSession(length);
  const medians = await interleave(15, Object.fromEntries(lengths.map((n) => [n, hookIn(`${n} events`)])));
  printTable(
    "session-store: import, claim, append and read the last ten, in a fresh process",
    Object.entries(medians).map(([length, ms]) => ({ "Events so far": length, "Median ms": round(ms) })),
  );

  const jobs: Record<string, () => unknown> = {};
  for (const length of [1000, 10_000]) {
    const session = store.session(`${length} events`);
    const log = session.log("events", { ...unbounded, maxRecords: length });
    const plain = join(root, `${length}.jsonl`);
    writeFileSync(
      plain,
      events(length)
        .map((record) => JSON.stringify(record))
        .join("\n"),
    );
    Object.assign(jobs, {
      [`append, ${length} events`]: () => log.append(event(0)),
      [`read the last ten, ${length} events`]: () => log.read({ last: 10 }),
      [`read all, ${length} events`]: () => log.read(),
      [`plain JSONL: read all, ${length} events`]: () =>
        readFileSync(plain, "utf8")
          .split("\n")
          .map((line) => JSON.parse(line)),
      [`claim again, ${length} claims`]: () => session.claim("call 999"),
    });
  }
  for (const size of [256, 2560]) {
    const table = store.project("/app").table(`${size} entries`, { maxEntries: size });
    await table.update((entries) => events(size).map((record) => entries.set(`key ${record.turn}`, record)));
    jobs[`table get, ${size} entries`] = () => table.get("key 7");
    jobs[`table set, ${size} entries`] = () => table.set("key 7", event(7));
  }
  const counter = store.user().value("counter", { initial: 0 });
  jobs["value update"] = () => counter.update((count) => count + 1);
  jobs["plain JSONL: append, never trimmed"] = () =>
    appendFileSync(join(root, "plain"), `${JSON.stringify(event(0))}\n`);
  await measure("session-store: warm calls", jobs);
} finally {
  rmSync(root, { recursive: true });
}
