import { claim } from "./claim.ts";
import { Document, type Host } from "./document.ts";
import { createLog, type Log, type LogOptions } from "./log.ts";
import { safeName } from "./names.ts";
import { createTable, type Table, type TableOptions } from "./table.ts";
import { createValue, type Value, type ValueOptions } from "./value.ts";

/** The state of one session, one project or the user. Any string will do as a name or key. */
export interface Scope {
  log<T>(name: string, options?: LogOptions<T>): Log<T>;
  table<T>(name: string, options?: TableOptions<T>): Table<T>;
  value<T>(name: string, options: ValueOptions<T>): Value<T>;
  /** Resolves to true for exactly one caller. With `ttlMs`, a claim that old can be made again. */
  claim(key: string, options?: { ttlMs?: number }): Promise<boolean>;
}

export function createScope(host: Host, folder: string, onNewFolder: () => Promise<unknown>): Scope {
  const { now } = host;
  const open = (name: string) => new Document(host, folder, name, onNewFolder);
  return {
    log: (name, options) => createLog(open(`log-${safeName(name)}`), now, options),
    table: (name, options) => createTable(open(`table-${safeName(name)}`), now, options),
    value: (name, { initial, ...options }) =>
      createValue(createTable(open(`value-${safeName(name)}`), now, options), initial),
    claim: (key, options) => claim(open, now, key, options?.ttlMs),
  };
}
