import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../src/node.ts";
import { range, tempFolder } from "./support/helpers.ts";

const program = (name) => join(import.meta.dirname, "support", name);

test("16 processes append 500 records each while others are killed and the log is trimmed, and none is lost", async () => {
  const root = tempFolder();
  const maxRecords = 3000;
  const log = openStore({ root }).project("/app").log("events", { maxRecords });
  const acknowledged = new Map();

  function start(name, count, onProgress = () => {}) {
    const child = spawn(process.execPath, [program("writer.ts"), root, name, count, maxRecords], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    onTestFinished(() => void child.kill());
    child.stdout.on("data", (dots) => {
      acknowledged.set(name, (acknowledged.get(name) ?? 0) + dots.length);
      onProgress(child);
    });
    return once(child, "close");
  }

  /** Each writer's records must run without a gap up to its last acknowledged one, unless all are past the bound. */
  async function check() {
    const before = new Map(acknowledged);
    const records = await log.read();
    for (const [name, count] of before) {
      const turns = records.filter((record) => record.name === name).map(({ turn }) => turn);
      const isFull = records.length === maxRecords;
      if (isFull && turns.length === 0) continue;
      expect(turns).toEqual(range(turns.length, isFull ? turns[0] : 0));
      expect(turns.at(-1)).toBeGreaterThanOrEqual(count - 1);
    }
    return records;
  }

  let running = true;
  const writers = Promise.all(range(16).map((index) => start(`writer ${index}`, 500))).finally(() => {
    running = false;
  });
  const killings = range(3).map(async (lane) => {
    for (let round = 0; running; round++) {
      const end = await start(`victim ${lane}.${round}`, Infinity, (child) => child.kill("SIGKILL"));
      expect(end).toEqual([null, "SIGKILL"]);
      await check();
    }
  });
  const [ends] = await Promise.all([writers, ...killings]);

  expect(ends).toEqual(range(16).map(() => [0, null]));
  expect(range(16).map((index) => acknowledged.get(`writer ${index}`))).toEqual(range(16).map(() => 500));
  expect(await check()).toHaveLength(maxRecords);

  await log.append({ name: "last" });
  const left = readdirSync(root, { recursive: true });
  expect(left.filter((name) => name.endsWith(".draft"))).toEqual([]);
  // 3,000 records of at most 150 bytes fill fourteen segments.
  expect(left.filter((name) => name.endsWith(".segment")).length).toBeLessThanOrEqual(14);
}, 600_000);

test("among racing processes each claim has one winner and each update sees its own count", async () => {
  const root = tempFolder();
  const children = range(6).map(() => fork(program("taker.ts"), [root], { execArgv: [] }));
  const answers = () => Promise.all(children.map(async (child) => (await once(child, "message"))[0]));
  await answers();
  for (const child of children) child.send("go");
  const taken = await answers();
  const all = (kind) => taken.flatMap((own) => own[kind]).sort((a, b) => a - b);
  expect(all("claims")).toEqual(range(50));
  expect(all("tickets")).toEqual(range(300, 1));
});
