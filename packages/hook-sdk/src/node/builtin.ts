/** `import "node:fs"` also loads streams and promises, which would double what a hook adds to Node's start. */
export const fs = process.getBuiltinModule?.("node:fs") ?? (await import("node:fs")).default;
