// The content of a copy's files lies in one file, one after the other. It is encrypted with a key that is kept beside
// it. That hides it from no one who wants it, but a search of the home folder does not turn up a deleted secret.
import { createCipheriv, createHash } from "node:crypto";
import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { encodeNames } from "../names.ts";
import type { SavedContent } from "./copy.ts";

const CHUNK_BYTES = 1024 * 1024;

/** A copy's folder and key. */
export interface Vault {
  folder: string;
  key: string;
}

export const contentFile = ({ folder }: Vault): string => join(folder, "content");

/** Writes a file's content into the open content file, from `offset` on. */
export function writeContent(vault: Vault, target: number, offset: number, path: string, limit: number): SavedContent {
  const [cipher, hash] = [cipherAt(vault, offset), createHash("sha256")];
  let size = 0;
  for (const chunk of chunksOf(path, 0, limit)) {
    hash.update(chunk);
    const bytes = cipher.update(chunk);
    for (let done = 0; done < bytes.length; ) done += writeSync(target, bytes, done, undefined, offset + size + done);
    size += bytes.length;
  }
  return { offset, size, hash: hash.digest("hex") };
}

export function* readContent(vault: Vault, { offset, size }: SavedContent): Iterable<Buffer> {
  // In counter mode, encrypting again decrypts.
  const cipher = cipherAt(vault, offset);
  for (const chunk of chunksOf(contentFile(vault), offset, size)) yield cipher.update(chunk);
}

/** Whether these are the bytes that were saved. A file that cannot be read does not have them. */
export function isSame(chunks: Iterable<Buffer>, content: SavedContent): boolean {
  const hash = createHash("sha256");
  try {
    for (const chunk of chunks) hash.update(chunk);
  } catch {
    return false;
  }
  return hash.digest("hex") === content.hash;
}

/** Each chunk is overwritten by the next. */
export function* chunksOf(path: string, start: number, length: number): Iterable<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(length, CHUNK_BYTES));
  const source = openSync(encodeNames(path), "r");
  try {
    for (let done = 0, read = 1; done < length && read > 0; done += read) {
      read = readSync(source, buffer, 0, Math.min(buffer.length, length - done), start + done);
      yield buffer.subarray(0, read);
    }
  } finally {
    closeSync(source);
  }
}

function cipherAt({ key }: Vault, offset: number) {
  const counter = Buffer.alloc(16);
  counter.writeUIntBE(offset, 0, 6);
  return createCipheriv("aes-128-ctr", Buffer.from(key, "hex"), counter);
}
