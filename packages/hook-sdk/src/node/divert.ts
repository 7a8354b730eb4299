/**
 * Sends what is printed to stderr, since one stray line on stdout makes Claude Code ignore the answer.
 * Bundles get a copy of its text, to run before any of their code, so it can use nothing around it.
 */
export function divertStdout(): void {
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  // In these runtimes the console writes past `process.stdout`.
  if (process.versions.bun || process.versions.deno) {
    Object.assign(console, new (process.getBuiltinModule("node:console").Console)(process.stderr));
  }
}
