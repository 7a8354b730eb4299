import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

/** A file that is to be written back must come through unchanged, so bytes that are not UTF-8 are refused. */
export async function readText(file: string): Promise<string> {
  const bytes = await (file === "-" ? buffer(process.stdin) : readFile(file));
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${file === "-" ? "The input" : file} is not UTF-8 text. Save it as UTF-8.`);
  }
}
