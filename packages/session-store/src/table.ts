import type { Document } from "./document.ts";
import { checkKey, checkLimits } from "./errors.ts";
import { isExpired, type Line, toLine } from "./format.ts";
import { decode, encode, type Schema, throughJson } from "./schema.ts";

export interface TableOptions<T> {
  /** Entries that it refuses are skipped when read, left as they are by updates, and refused when set. */
  schema?: Schema<T>;
  /** Past this many entries, those written longest ago are dropped. By default none ever is. */
  maxEntries?: number;
  /** How long an entry lives after it was last written. By default, until it is deleted. */
  ttlMs?: number;
}

/** Records by key, changed atomically. */
export interface Table<T> {
  /** All entries, the one written longest ago first. */
  read(): Promise<Map<string, T>>;
  get(key: string): Promise<T | undefined>;
  set(key: string, value: T): Promise<void>;
  /** Resolves to true for the one caller that removed the entry. */
  delete(key: string): Promise<boolean>;
  /**
   * Lets `change` edit the entries as if no other process ran, and resolves to what it returns, which is not stored.
   * It runs again after a conflict, so it must be synchronous and have no other effect.
   */
  update<Result>(change: (entries: Map<string, T>) => Result): Promise<Result>;
}

export function createTable<T>(document: Document, now: () => number, options: TableOptions<T> = {}): Table<T> {
  const { schema, maxEntries = Number.POSITIVE_INFINITY, ttlMs } = options;
  checkLimits({ maxEntries, ttlMs });

  async function load(lines: Line[]) {
    const entries = new Map<string, T>();
    const keys = new Map<Line, string>();
    const live = lines.filter((line) => !isExpired(line, now(), ttlMs));
    for (const line of live) {
      const { key } = line.fields;
      const record = await decode(line, schema);
      if (typeof key !== "string" || record === undefined) continue;
      entries.set(key, record.value);
      keys.set(line, key);
    }
    return { entries, keys, live };
  }

  async function update<Result>(change: (entries: Map<string, T>) => Result): Promise<Result> {
    let result!: Result;
    await document.update(async (lines) => {
      const { entries, keys, live } = await load(lines);
      const edits = watch(entries);
      result = change(entries);
      if (typeof Object(result).then === "function") throw new TypeError("An update's callback must be synchronous.");
      const written = edits();
      if (written.size === 0 && entries.size === keys.size && isOtherTable(result, entries)) {
        throw new TypeError(
          "A table's update stores no returned Map. Call set() and delete() on the one that it passes.",
        );
      }

      const next = live.filter((line) => {
        const key = keys.get(line);
        return key === undefined || (entries.has(key) && !written.has(key));
      });
      if (written.size === 0 && next.length === live.length) return undefined;
      for (const [key, value] of written) next.push(toLine({ at: now(), key, data: await encode(value, schema) }));
      return { lines: next.slice(-maxEntries) };
    });
    return result;
  }

  return {
    read: async () => (await load(await document.read())).entries,
    async get(key) {
      const lines = (await document.read()).filter(({ fields }) => fields.key === key);
      return (await load(lines)).entries.get(key);
    },
    async set(key, value) {
      const copy = throughJson(value);
      await update((entries) => entries.set(key, copy));
    },
    delete: (key) => update((entries) => entries.delete(key)),
    update,
  };
}

/** Such a result of a callback that edited nothing was meant to be stored, as the result of a value's update is. */
const isOtherTable = (result: unknown, entries: Map<string, unknown>): boolean =>
  result instanceof Map && JSON.stringify([...result]) !== JSON.stringify([...entries]);

/** Returns a function that gives the entries set or edited in place since this call. */
function watch<T>(entries: Map<string, T>): () => Map<string, T> {
  const before = new Map([...entries].map(([key, value]) => [key, JSON.stringify(value)]));
  // Setting an equal value is a write too: it renews the entry.
  Object.defineProperty(entries, "set", {
    value(key: string, value: T) {
      checkKey(key);
      before.delete(key);
      return Map.prototype.set.call(entries, key, value);
    },
  });
  return () =>
    new Map([...entries].filter(([key, value]) => !before.has(key) || before.get(key) !== JSON.stringify(value)));
}
