import { open } from "node:fs/promises";

const chunkBytes = 1024 * 1024;
/** Above any real message. It bounds memory, whatever the file holds. */
const longestLine = 16 * 1024 * 1024;
const newline = 10;

/**
 * Yields the lines that start at or after `start`, a chunk's worth at a time, and skips overlong ones.
 * They are views of one buffer, valid until the next step.
 */
export async function* readLines(path: string, start = 0): AsyncGenerator<Buffer[]> {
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
      const lines: Buffer[] = [];
      let from = 0;
      for (let end = filled.indexOf(newline, kept); end >= 0; end = filled.indexOf(newline, from)) {
        if (!skipping && end - from <= longestLine) lines.push(filled.subarray(from, end));
        skipping = false;
        from = end + 1;
      }
      yield lines;
      skipping ||= filled.length - from > longestLine;
      kept = skipping ? 0 : filled.length - from;
      if (from > 0) filled.copy(buffer, 0, from);
    }
    if (kept > 0) yield [buffer.subarray(0, kept)];
  } finally {
    await file.close();
  }
}
