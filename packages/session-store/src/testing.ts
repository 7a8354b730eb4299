import type { Store, StoreOptions } from "./store.ts";

/** Opens one more store on the same state, as another process would. Each case needs state that starts empty. */
export type Connect = (options?: Pick<StoreOptions, "now">) => Store;

const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * What every store must do, as cases by title that reject on a fault. They need no test runner and no `node:` module,
 * so they run wherever the store does.
 */
export const conformance: Record<string, (connect: Connect) => Promise<void>> = {
  async "state that was never written reads as empty"(connect) {
    const scope = connect().session("s");
    same(await scope.log("log").read(), []);
    same([...(await scope.table("table").read())], []);
    same(await scope.value("value", { initial: 7 }).get(), 7);
  },

  async "scopes and names are kept apart, whatever text they are"(connect) {
    const ids = ["a", "A", "", ".", "../a", "a/b", "a\\b", "CON", "é", "e\u0301", "\0", "\ud800", "x".repeat(5000)];
    const logs = (store: Store) =>
      ids.flatMap((id) => [store.session(id).log("log"), store.project(id).log("log"), store.user().log(id)]);
    for (const [index, log] of logs(connect()).entries()) await log.append(index);
    for (const [index, log] of logs(connect()).entries()) same(await log.read(), [index]);
  },

  async "any JSON comes back as it was"(connect) {
    const records = [null, false, 0, "", "a\r\nb\u2028\0\ud800 日本 🙂", [[]], { format: 9, segment: "x", data: 1 }];
    const log = () => connect().user().log("log");
    await log().append(...records);
    same(await log().read(), records);
  },

  async "an append sorts after those acknowledged before it, whatever the clocks say"(connect) {
    const log = (now: number) =>
      connect({ now: () => now })
        .user()
        .log("log");
    for (const now of [30, 10, 20]) await log(now).append(now);
    same(await log(0).read(), [30, 10, 20]);
  },

  async "concurrent appends all land, in one order for every reader"(connect) {
    const log = () => connect().user().log<[number, number, string]>("log");
    const padding = "x".repeat(2000);
    await together(6, async (writer) => {
      const mine = log();
      for (const turn of range(10)) await mine.append([writer, turn, padding]);
    });
    const records = await log().read();
    same(await log().read(), records);
    const turnsOf = (writer: number) => records.filter(([from]) => from === writer).map(([, turn]) => turn);
    for (const writer of range(6)) same(turnsOf(writer), range(10));
  },

  async "a trimmed log holds exactly its newest records"(connect) {
    const log = () => connect().user().log<string>("log", { maxRecords: 25 });
    const records = range(80).map((index) => `${index} `.padEnd(3000, "x"));
    for (const record of records) await log().append(record);
    same(await log().read(), records.slice(-25));
    same(await log().read({ last: 2 }), records.slice(-2));
  },

  async "no concurrent update of a value is lost or seen twice"(connect) {
    const counter = () => connect().user().value("counter", { initial: 0 });
    const seen = await together(10, () => counter().update((count) => count + 1));
    same(new Set(seen).size, 10);
    same(await counter().get(), 10);
  },

  async "one of several concurrent deletes succeeds"(connect) {
    const table = () => connect().project("/app").table("table");
    await table().set("key", 1);
    same((await together(8, () => table().delete("key"))).filter(Boolean), [true]);
  },

  async "one of several concurrent claims succeeds"(connect) {
    const claim = (key: string) => connect().session("s").claim(key);
    same((await together(8, () => claim("key"))).filter(Boolean), [true]);
    same([await claim("key"), await claim("other")], [false, true]);
  },

  async "records that a reader does not understand are skipped and kept"(connect) {
    const schema = (data: unknown) => typeof data === "number";
    const [wide, narrow] = [connect().user(), connect().user()];
    await wide.log("log").append("text");
    await wide.table("table").set("a", "text");
    await narrow.log("log", { schema }).append(1);
    await narrow.table("table", { schema }).update((entries) => {
      entries.clear();
      entries.set("b", 1);
    });
    same(await narrow.log("log", { schema }).read(), [1]);
    same([...(await narrow.table("table", { schema }).read()).values()], [1]);
    same(await wide.log("log").read(), ["text", 1]);
    same([...(await wide.table("table").read()).values()], ["text", 1]);
  },

  async "idle sessions expire before idle projects, and the user's state never does"(connect) {
    const scopes = (store: Store) => [store.session("s"), store.project("/app"), store.user()];
    for (const scope of scopes(connect())) await scope.log("log").append(1);
    async function after(days: number) {
      const store = connect({ now: () => Date.now() + days * DAY_MS });
      return [await store.sweep(), await Promise.all(scopes(store).map((scope) => scope.log("log").read()))];
    }
    same(await after(29), [0, [[1], [1], [1]]]);
    same(await after(31), [1, [[], [1], [1]]]);
    same(await after(181), [1, [[], [], [1]]]);
  },
};

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

const together = <T>(count: number, job: (index: number) => Promise<T>) => Promise.all(range(count).map(job));

function same(actual: unknown, expected: unknown): void {
  const [found, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (found !== wanted) throw new Error(`Expected ${wanted?.slice(0, 500)}, but found ${found?.slice(0, 500)}`);
}
