import { fs } from "../builtin.ts";

// Taken before `contain` diverts it.
const { writeSync } = fs;

/** Reads all of stdin, without the cost of `process.stdin`. */
export function readStdin(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafeSlow(65_536);
    const size = whenReady(() => fs.readSync(0, chunk));
    if (size === 0) return Buffer.concat(chunks).toString().trim();
    chunks.push(chunk.subarray(0, size));
  }
}

export function writeAll(fd: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(fd, bytes, done));
}

/** Whether whoever started this process has gone. Writing nothing to the host's socket then fails. */
export function isAbandoned(): boolean {
  try {
    // On Windows an empty write can end the stream.
    if (process.platform !== "win32") writeSync(1, "");
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPIPE";
  }
}

/** A pipe that is not ready fails with EAGAIN instead of waiting. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
