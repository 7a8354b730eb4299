import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createStore, memoryFiles } from "../src/index.ts";
import { intercept, range } from "./support/helpers.ts";

const writer = fc.record({
  writes: fc.integer({ min: 1, max: 4 }),
  // The step at which it is killed.
  lifetime: fc.option(fc.nat(30), { nil: Infinity, freq: 2 }),
});
const writers = fc.array(writer, { minLength: 2, maxLength: 4 });
// Long runs of one process matter too: they leave the others stalled at any step.
const schedule = fc.array(fc.tuple(fc.nat(4), fc.oneof(fc.integer({ min: 1, max: 6 }), fc.nat(80))), {
  maxLength: 60,
  size: "max",
});

/**
 * Runs the jobs as processes, one file step at a time in the order of `turns`, on files that promise no more than the
 * interface does: a write is seen half done, and a listing misses the names that come or go during it.
 */
async function simulate(files, turns, jobs) {
  const waiting = new Map();
  const failures = [];
  let settled = () => {};

  for (const [index, { run, onRename, lifetime = Infinity }] of jobs.entries()) {
    let steps = 0;
    const step = () =>
      new Promise((resume) => {
        if (steps++ < lifetime) waiting.set(index, resume);
        settled();
      });
    const weak = intercept(files, async (operation, [path, text], call) => {
      await step();
      if (operation === "write") {
        await files.write(path, text.slice(0, text.length / 2));
        await step();
        // Writing on to a file that was removed meanwhile does not bring it back.
        return files.read(path).then(call, () => {});
      }
      if (operation === "rename") return call().then(onRename);
      if (operation !== "list") return call();
      const before = await call();
      await step();
      return (await call()).filter((name) => before.includes(name));
    });
    await new Promise((resolve) => {
      settled = resolve;
      run(createStore({ files: weak, root: "/state", sleep: async () => {} }).user())
        .catch((error) => failures.push(error))
        .then(() => settled());
    });
  }

  async function advance(index, steps) {
    for (let step = 0; step < steps && waiting.has(index); step++) {
      const resume = waiting.get(index);
      waiting.delete(index);
      await new Promise((resolve) => {
        settled = resolve;
        resume();
      });
    }
  }
  for (const [choice, steps] of turns) await advance(choice % jobs.length, steps);
  for (const index of jobs.keys()) await advance(index, Infinity);
  expect(failures).toEqual([]);
}

const openUser = (files) => createStore({ files, root: "/state", sleep: async () => {} }).user();

test("under any schedule and any kills, updates take effect one at a time", async () => {
  await fc.assert(
    fc.asyncProperty(writers, schedule, async (plans, turns) => {
      const files = memoryFiles();
      const history = (scope) => scope.value("history", { initial: [] });
      const results = [];
      const jobs = plans.map(({ writes, lifetime }, index) => ({
        lifetime,
        async run(scope) {
          for (const turn of range(writes)) results.push(await history(scope).update((old) => [...old, [index, turn]]));
        },
      }));
      await simulate(files, turns, jobs);

      const final = await history(openUser(files)).get();
      for (const result of results) expect(final.slice(0, result.length)).toEqual(result);
      expect(new Set(final.map(String)).size).toBe(final.length);
    }),
  );
});

test("under any schedule and any kills, each read of a log is the newest records at one moment during it", async () => {
  const bound = fc.integer({ min: 1, max: 8 });
  const size = fc.constantFrom(10, 12_000, 33_000);
  await fc.assert(
    fc.asyncProperty(writers, schedule, bound, size, async (plans, turns, maxRecords, bytes) => {
      const files = memoryFiles();
      const open = (scope) => scope.log("log", { maxRecords });
      const read = async (scope) => (await open(scope).read()).map(({ id }) => id);
      // The model: a record joins the log at the moment when its writer's rename succeeds.
      const committed = [];
      const newest = (length) => committed.slice(0, length).slice(-maxRecords);

      const jobs = plans.map(({ writes, lifetime }, index) => {
        let id = "";
        return {
          lifetime,
          onRename: () => committed.push(id),
          async run(scope) {
            for (const turn of range(writes)) {
              id = `${index}.${turn}`;
              await open(scope).append({ id, padding: "x".repeat(bytes) });
              expect(committed.filter((other) => other === id)).toEqual([id]);
            }
          },
        };
      });
      async function reader(scope) {
        for (const _ of range(4)) {
          const start = committed.length;
          const found = await read(scope);
          expect(range(committed.length - start + 1, start).map(newest)).toContainEqual(found);
        }
      }
      await simulate(files, turns, [...jobs, { run: reader }]);
      expect(await read(openUser(files))).toEqual(newest(committed.length));

      // The next write clears all that the killed ones left.
      await open(openUser(files)).append({ id: "last" });
      await open(openUser(files)).clear();
      expect(await files.list("/state/user")).toHaveLength(1);
    }),
  );
});
