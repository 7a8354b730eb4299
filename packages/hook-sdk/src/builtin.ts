import { createRequire } from "node:module";

type Builtins = { "node:fs": typeof import("node:fs"); "node:child_process": typeof import("node:child_process") };

/** Loads one of Node's own modules at once, which `await import()` would not allow from CommonJS. */
export const builtin = <Id extends keyof Builtins>(id: Id): Builtins[Id] =>
  process.getBuiltinModule?.(id) ?? createRequire(process.execPath)(id);

/** `import "node:fs"` also loads streams and promises, which would double what a hook adds to Node's start. */
export const fs = builtin("node:fs");
