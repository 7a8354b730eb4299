import { open } from "node:fs/promises";

const chunkBytes = 1024 * 1024;
/** Far above any text that a model reads or writes at once. It bounds memory, whatever the file holds. */
const longestLine = 8 * 1024 * 1024;
const newline = 10;

/**
 * Yields the lines that start at or after `start`, a chunk's worth at a time, and skips overlong ones.
 * They are views of one buffer, valid until the next step.
 */
export async function* readLines(path: string, start = 0): AsyncGenerator<Iterable<Buffer>> {
  const file = await open(path);
  try {
    // Memory that is never written to costs nothing.
    const buffer = Buffer.allocUnsafeSlow(longestLine + chunkBytes);
    let position = Math.max(0, start - 1);
    let skipping = start > 0;
    let kept = 0;
    for (;;) {
      const { bytesRead } = await file.read(buffer, kept, chunkBytes, position);
      if (bytesRead === 0) break;
      position += bytesRead;
      const filled = buffer.subarray(0, kept + bytesRead);
      const end = filled.lastIndexOf(newline) + 1;
      if (end > 0) {
        yield split(filled.subarray(skipping ? filled.indexOf(newline) + 1 : 0, end));
        filled.copy(buffer, 0, end);
        skipping = false;
      }
      skipping ||= filled.length - end > longestLine;
      kept = skipping ? 0 : filled.length - end;
    }
    if (kept > 0) yield [buffer.subarray(0, kept)];
  } finally {
    await file.close();
  }
}

/** One at a time: a list of thousands would outlive collections, and V8 would answer by growing its heap. */
function* split(lines: Buffer): Generator<Buffer> {
  for (let from = 0, end = lines.indexOf(newline); end >= 0; from = end + 1, end = lines.indexOf(newline, from)) {
    if (end - from <= longestLine) yield lines.subarray(from, end);
  }
}
