import type { Document } from "./document.ts";
import { checkLimits, StoreError } from "./errors.ts";
import { byteLength, isExpired, type Line, toLine } from "./format.ts";
import { decode, encode, type Schema, throughJson } from "./schema.ts";
import { compact, isSegment } from "./segments.ts";

export interface LogOptions<T> {
  /** Records that it refuses are skipped when read and refused when appended. */
  schema?: Schema<T>;
  /** How many of the newest records are kept. 1,000 by default. */
  maxRecords?: number;
  /** How many bytes of the newest records are kept. 1 MiB by default, 64 MiB at most. */
  maxBytes?: number;
  /** How long a record lives. By default, until it is trimmed. */
  ttlMs?: number;
}

/** Records in one order that all readers share. */
export interface Log<T> {
  /** Adds the records side by side, all or none. */
  append(...records: T[]): Promise<void>;
  /** The records, oldest first. With `last`, only that many of the newest are read. */
  read(options?: { last?: number }): Promise<T[]>;
  fold<State>(reducer: (state: State, record: T) => State, initial: State): Promise<State>;
  clear(): Promise<void>;
}

const MIB = 1024 * 1024;
const MAX_READS = 100;

export function createLog<T>(document: Document, now: () => number, options: LogOptions<T> = {}): Log<T> {
  const { schema, maxRecords = 1000, maxBytes = MIB, ttlMs } = options;
  checkLimits({ maxRecords, maxBytes, ttlMs });
  if (maxBytes > 64 * MIB) throw new RangeError(`maxBytes must be at most 64 MiB, but is ${maxBytes}.`);

  async function toLines(records: T[]): Promise<Line[]> {
    const lines: Line[] = [];
    for (const record of records) lines.push(toLine({ at: now(), data: await encode(record, schema) }));
    if (lines.some(({ text }) => byteLength(text) > MIB)) {
      throw new StoreError("too-large", `A record for ${document.path} passes the limit of 1 MiB`);
    }
    return lines;
  }

  /** The newest records first, or nothing when the log was trimmed under the reader. */
  async function tryRead(count: number, segments: SegmentCache): Promise<T[] | undefined> {
    const records: T[] = [];
    const pending = await document.read();
    for (let line = pending.pop(); line && records.length < count; line = pending.pop()) {
      if (isExpired(line, now(), ttlMs)) continue;
      if (isSegment(line)) {
        const lines = await loadSegment(document, line.fields.segment, segments);
        if (lines === undefined) return undefined;
        for (const sealed of lines) if (!isSegment(sealed)) pending.push(sealed);
      } else {
        const record = await decode(line, schema);
        if (record) records.push(record.value);
      }
    }
    return records;
  }

  async function read({ last = maxRecords } = {}): Promise<T[]> {
    if (!(last >= 0)) throw new RangeError(`last must be at least 0, but is ${last}.`);
    const segments: SegmentCache = new Map();
    for (let attempt = 0; attempt < MAX_READS; attempt++) {
      const records = await tryRead(Math.min(last, maxRecords), segments);
      if (records) return records.reverse();
    }
    throw new StoreError("busy", `Cannot read ${document.path}: it was trimmed during ${MAX_READS} attempts`);
  }

  return {
    async append(...records) {
      if (records.length === 0) return;
      const copies = records.map(throughJson);
      let added: Line[] | undefined;
      await document.update(async (lines) => {
        added ??= await toLines(copies);
        return compact([...lines, ...added], { maxRecords, maxBytes, ttlMs }, now());
      });
    },
    read,
    fold: async (reducer, initial) => (await read()).reduce((state, record) => reducer(state, record), initial),
    clear: () => document.update((lines) => (lines.length > 0 ? { lines: [] } : undefined)),
  };
}

/** Segments never change, so a reader that starts again keeps those it has, and catches up with the writers. */
type SegmentCache = Map<string, Line[]>;

async function loadSegment(document: Document, id: string, cache: SegmentCache): Promise<Line[] | undefined> {
  const lines = cache.get(id) ?? (await document.readSegment(id));
  if (lines) {
    cache.set(id, lines);
    return lines;
  }
  // One that is gone but still listed was not trimmed: it is lost, and the rest of the log holds.
  const isListed = (await document.read()).some(({ fields }) => fields.segment === id);
  return isListed ? [] : undefined;
}
