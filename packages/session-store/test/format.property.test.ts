import * as fc from "fast-check";
import { expect, test } from "vitest";
import { range, setup } from "./support/helpers.ts";

const json = fc.jsonValue({ stringUnit: "binary" }).map((value) => JSON.parse(JSON.stringify(value)));
const odd = fc.oneof(json, fc.constantFrom("../../x", "abc", -1, 0, 1e308, 1.5));
const nearMiss = fc
  .dictionary(fc.constantFrom("format", "at", "key", "data", "segment", "records", "bytes", "__proto__"), odd)
  .map((fields) => `\n${JSON.stringify(fields)}\n`);
const junk = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\n", "\r\n", "\0\0\0", "\ufeff", "{", '"'));
const damage = (inserted) =>
  fc.record({
    file: fc.nat(),
    from: fc.oneof(fc.nat(250), fc.nat()),
    length: fc.oneof(fc.nat(5), fc.nat(40_000)),
    inserted,
  });

const records = range(30).map((index) => `record ${index} `.padEnd(3000, "x"));
const schema = (data) => records.includes(data) || data === "after";

async function damaged(damages) {
  const { scope, files, paths } = setup();
  const [log, table] = [scope.log("log", { schema }), scope.table("table", { schema })];
  await log.append(...records);
  await table.update((entries) => records.slice(0, 5).map((record, index) => entries.set(`${index}`, record)));
  const all = await paths();
  const snapshot = async () => new Map(await Promise.all(all.map(async (path) => [path, await files.read(path)])));
  const before = await snapshot();
  for (const { file, from, length, inserted } of damages) {
    const path = all[file % all.length];
    const text = await files.read(path);
    const start = from % (text.length + 1);
    await files.write(path, text.slice(0, start) + inserted + text.slice(start + length));
  }
  return { log, table, before, after: await snapshot() };
}

test("damage costs only the lines that it touches", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(damage(junk), { maxLength: 4 }), async (damages) => {
      const { log, before, after } = await damaged(damages);
      const lines = (text) => text.split("\n").map((line) => line.trim());
      const intact = (path) => lines(before.get(path)).filter((line) => lines(after.get(path)).includes(line));
      // A line of the log's own file is a record, or stands for the records of a segment.
      const recordsOf = (suffix) =>
        intact([...before.keys()].find((path) => path.includes("/log-") && path.endsWith(suffix)))
          .filter(Boolean)
          .map((line) => JSON.parse(line))
          .flatMap(({ segment, data }) => (segment ? recordsOf(`${segment}.segment`) : (data ?? [])));
      expect(await log.read()).toEqual(expect.arrayContaining(recordsOf(".jsonl")));
    }),
  );
});

test("after any damage the store works on, or says that the format is newer", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(damage(fc.oneof(junk, nearMiss)), { maxLength: 6 }), async (damages) => {
      const { log, table } = await damaged(damages);
      try {
        const [before, entries] = [await log.read(), await table.read()];
        expect(before).toEqual(records.filter((record) => before.includes(record)));
        await log.append("after");
        await table.set("new", "after");
        expect(await log.read({ last: 1 })).toEqual(["after"]);
        expect(await table.read()).toEqual(new Map([...entries, ["new", "after"]]));
      } catch (error) {
        if (error.code !== "newer-format") throw error;
      }
    }),
  );
});

test("any key and any JSON come back unchanged", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.string({ unit: "binary" }), json)), async (pairs) => {
      const { scope } = setup();
      for (const [key, value] of pairs) await scope.table("table").set(key, value);
      await scope.log("log").append(...pairs);
      expect(await scope.table("table").read()).toEqual(new Map(pairs));
      expect(await scope.log("log").read()).toEqual(pairs);
    }),
  );
});

test("any session id is one short folder name that is safe on every system", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary", size: "large" }), async (id) => {
      const { store, files } = setup();
      await store.session(id).claim("key");
      expect(await files.list("/state/sessions")).toEqual([expect.stringMatching(/^[a-z0-9][a-z0-9-]{15,56}$/)]);
    }),
  );
});
