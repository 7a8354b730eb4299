import { createHash } from "node:crypto";
import { closeSync, openSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { realPath, statOf } from "../paths.ts";

export const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** As in git, a NUL among the first so many bytes makes a file binary. */
const SNIFFED_BYTES = 8000;

/** A file at one moment. */
export interface Content {
  /** A hash of `text`, or of what stands in for it. */
  version: string;
  /** With LF line endings and no byte order mark. A symbolic link's text is its target. */
  text: string;
  format?: Format;
  /**
   * Why there is no text. `special` is a device, a folder, or a path behind a linked folder. `installed` is a whole
   * folder of installed packages. `unread` is a file past the limit of one comparison.
   */
  opaque?: "binary" | "large" | "special" | "unreadable" | "installed" | "unread";
}

/** How a file differs from a plain UTF-8 file with LF line endings. */
export interface Format {
  /** Git's modes for an executable file and for a symbolic link. */
  mode?: "100755" | "120000";
  lineEndings?: "CRLF" | "mixed";
  encoding?: string;
}

export const ABSENT: Content = { version: "absent", text: "" };

export const hash = (data: string | Buffer): string => createHash("sha256").update(data).digest("hex").slice(0, 20);

/** Equal for two contents only if their text and their format are. */
export const fingerprint = ({ version, format = {} }: Omit<Content, "text">): string =>
  [version, format.mode, format.lineEndings, format.encoding].filter(Boolean).join(" ");

/** Never follows a symbolic link, so that none can lead the reader to a file elsewhere. */
export function readContent(path: string): Content {
  const stats = statOf(path);
  if (!stats) return ABSENT;
  const stamp = `${stats.size} ${stats.mtimeMs}`;
  try {
    if (folded(realPath(dirname(path))) !== folded(dirname(path))) return opaque("special", stamp);
    if (stats.isSymbolicLink()) return linkTo(readlinkSync(path));
    if (!stats.isFile()) return opaque("special", stamp);
    if (stats.size <= MAX_FILE_BYTES) return decode(readFileSync(path), (stats.mode & 0o100) !== 0);
    return opaque(startOf(path).includes(0) ? "binary" : "large", stamp);
  } catch {
    return opaque("unreadable", stamp);
  }
}

export function decode(bytes: Buffer, executable: boolean): Content {
  // Windows tools write UTF-16, which is full of NUL bytes.
  const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
  const raw = bytes.toString(isWide ? "utf16le" : "utf8");
  if (raw.slice(0, SNIFFED_BYTES).includes("\0")) return opaque("binary", bytes);
  const content = fromText(raw);
  const format = { ...content.format, mode: executable ? ("100755" as const) : undefined };
  if (isWide) format.encoding = "UTF-16";
  // Bytes that are not UTF-8 all read as one character, so a change among them shows only here.
  else if (raw.includes("\uFFFD")) format.encoding = `bytes ${hash(Buffer.from(bytes.filter((byte) => byte > 127)))}`;
  return { ...content, format };
}

export function fromText(raw: string): Content {
  const text = raw.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const format: Format = {};
  if (raw.includes("\r\n")) format.lineEndings = /(?<!\r)\n/.test(raw) ? "mixed" : "CRLF";
  if (raw.startsWith("\uFEFF")) format.encoding = "UTF-8 with a byte order mark";
  return { version: hash(text), text, format };
}

export const linkTo = (target: string): Content => ({ ...fromText(`${target}\n`), format: { mode: "120000" } });

export const opaque = (why: Content["opaque"], identity: string | Buffer): Content => ({
  version: `${why}-${hash(identity)}`,
  text: "",
  opaque: why,
});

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
