/** Sends what is printed to stderr, since one stray line on stdout makes Claude Code ignore the answer. */
export function divertStdout(): void {
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
}
