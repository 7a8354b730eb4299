// On Linux a file name is any bytes. One that is not UTF-8 is kept in a string with each high byte as a lone surrogate,
// which no text contains, so that it survives JSON and can be turned back.
import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";

const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ESCAPE_BASE = 0xdc00;

/** The text of a path, or of paths that end in NUL. */
export function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[^/\0]+/g, (part) => {
    const name = Buffer.from(part, "latin1");
    return isUtf8(name) ? name.toString() : String.fromCharCode(...Array.from(name, escapeByte));
  });
}

const escapeByte = (byte: number) => (byte < 0x80 ? byte : ESCAPE_BASE + byte);

/** A path as `node:fs` and git's standard input need it. */
export function encodeNames(text: string): string | Buffer {
  if (isText(text)) return text;
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  );
}

/** Only such a name can be a program's argument. */
export const isText = (name: string): boolean => !ESCAPED_BYTE.test(name);

export function childrenOf(folder: string): { name: string; isFolder: boolean }[] {
  const entries = readdirSync(encodeNames(folder), { withFileTypes: true, encoding: "buffer" });
  return entries.map((entry) => ({ name: decodeNames(entry.name), isFolder: entry.isDirectory() }));
}
