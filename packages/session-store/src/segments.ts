import type { Revision } from "./document.ts";
import { byteLength, isExpired, type Line, toLine } from "./format.ts";
import { uniqueId } from "./names.ts";

/** An append rewrites at most this much, whatever the length of the log. */
const SEGMENT_BYTES = 32 * 1024;

export interface Bounds {
  maxRecords: number;
  maxBytes: number;
  ttlMs?: number | undefined;
}

/** A line of a log's file that stands for older records, sealed in a file of their own. */
interface Segment extends Line {
  fields: { segment: string; records: number; bytes: number; at?: unknown };
}

export const isSegment = (line: Line): line is Segment => {
  const { segment, records, bytes } = line.fields;
  return typeof segment === "string" && /^[a-z0-9]{1,64}$/.test(segment) && [records, bytes].every(Number.isInteger);
};

/** Seals each full run of records into a segment, and drops the segments that lie wholly outside the bounds. */
export function compact(lines: Line[], bounds: Bounds, now: number): Revision {
  const live = lines.filter((line) => !isExpired(line, now, bounds.ttlMs));
  const segments = live.filter(isSegment);
  const sealed = new Map<string, Line[]>();
  let tail: Line[] = [];
  let bytes = 0;
  for (const line of live) {
    if (isSegment(line)) continue;
    tail.push(line);
    bytes += byteLength(line.text) + 1;
    if (bytes < SEGMENT_BYTES) continue;
    const fields = { segment: uniqueId(), records: tail.length, bytes, at: now };
    segments.push({ ...toLine(fields), fields });
    sealed.set(fields.segment, tail);
    tail = [];
    bytes = 0;
  }

  const kept: Segment[] = [];
  let records = tail.length;
  for (const segment of segments.reverse()) {
    if (records >= bounds.maxRecords || bytes >= bounds.maxBytes) break;
    kept.unshift(segment);
    records += segment.fields.records;
    bytes += segment.fields.bytes;
  }
  return {
    lines: [...kept, ...tail],
    segments: new Map(kept.map(({ fields: { segment } }) => [segment, sealed.get(segment)])),
  };
}
