import { createHash } from "node:crypto";
import { closeSync, lstatSync, openSync, readFileSync, readSync, type Stats } from "node:fs";
import { realPath } from "../paths.ts";

export const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** As for git, a NUL among these makes a file binary. */
const SNIFFED_BYTES = 8000;

/** A file at one moment. Line ends and a byte order mark are no part of it. */
export interface Content {
  /** Names the content as it was read, also after its text has been masked. */
  version: string;
  text: string;
  /** Why it has no text. `special` is a link, a folder or a device. */
  opaque?: "binary" | "large" | "special" | "unreadable";
}

export const ABSENT: Content = { version: "absent", text: "" };

/** Never follows a link, so that none can lead to a file that is withheld. */
export function readContent(path: string): Content {
  const stats = statOf(path);
  // A name that is not UTF-8 reaches us with a replacement character, and cannot be opened.
  if (!stats) return path.includes("\uFFFD") ? opaque("unreadable", path) : ABSENT;
  const stamp = `${stats.size} ${stats.mtimeMs}`;
  if (!stats.isFile() || folded(realPath(path)) !== folded(path)) return opaque("special", stamp);
  try {
    if (stats.size <= MAX_FILE_BYTES) return decode(readFileSync(path));
    return opaque(startOf(path).includes(0) ? "binary" : "large", stamp);
  } catch {
    return opaque("unreadable", stamp);
  }
}

function startOf(path: string): Buffer {
  const file = openSync(path, "r");
  try {
    const start = Buffer.alloc(SNIFFED_BYTES);
    return start.subarray(0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}

/** Some disks give a name back in another letter case or Unicode form. */
const folded = (path: string): string => path.normalize().toLowerCase();

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function decode(bytes: Buffer): Content {
  // Windows tools write UTF-16, which is full of NUL bytes.
  const text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
  return text.slice(0, SNIFFED_BYTES).includes("\0") ? opaque("binary", bytes) : fromText(text);
}

export function fromText(raw: string): Content {
  const text = raw.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  return { version: hash(text), text };
}

export const opaque = (why: Content["opaque"], identity: string | Buffer): Content => ({
  version: `${why}-${hash(identity)}`,
  text: "",
  opaque: why,
});

export const hash = (data: string | Buffer): string => createHash("sha256").update(data).digest("hex").slice(0, 20);

/** FNV-1a with the length beside it: quick, and too short to give the line back. */
export function hashLine(line: string): number {
  let sum = 0x811c9dc5;
  for (let index = 0; index < line.length; index++) sum = Math.imul(sum ^ line.charCodeAt(index), 0x01000193);
  return (sum >>> 0) * 256 + (line.length % 256);
}
