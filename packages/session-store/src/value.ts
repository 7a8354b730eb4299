import { type Schema, throughJson } from "./schema.ts";
import type { Table } from "./table.ts";

export interface ValueOptions<T> {
  /** Stands in while nothing is stored that the schema accepts. */
  initial: T;
  schema?: Schema<T>;
  /** How long the value lives after it was last written. By default, as long as its scope. */
  ttlMs?: number;
}

/** One record, changed atomically. */
export interface Value<T> {
  get(): Promise<T>;
  set(value: T): Promise<void>;
  /**
   * Stores what `change` returns as if no other process ran, and resolves to it. It runs again after a conflict, so
   * it must be synchronous and have no other effect.
   */
  update(change: (current: T) => T): Promise<T>;
}

const KEY = "value";

export function createValue<T>(table: Table<T>, initial: T): Value<T> {
  const orInitial = (stored: T | undefined) => (stored === undefined ? structuredClone(initial) : stored);
  return {
    get: async () => orInitial(await table.get(KEY)),
    set: (value) => table.set(KEY, value),
    update: (change) =>
      table.update((entries) => {
        const current = orInitial(entries.get(KEY));
        const before = JSON.stringify(current);
        const next = change(current);
        // An unchanged value costs no write.
        if (JSON.stringify(throughJson(next)) !== before) entries.set(KEY, next);
        return next;
      }),
  };
}
