import { fs } from "../builtin.ts";

/** The lines in the last bytes of a file, of which the first may be cut. Nothing if there is no such file. */
export function tailOf(path: string, bytes: number): string[] | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const tail = Buffer.allocUnsafe(Math.min(stats.size, bytes));
  const descriptor = fs.openSync(path, "r");
  try {
    return tail.toString("utf8", 0, fs.readSync(descriptor, tail, { position: stats.size - tail.length })).split("\n");
  } finally {
    fs.closeSync(descriptor);
  }
}
