export { connect, listen, serve } from "./adapter.ts";
export type { Engine, On } from "./engine.ts";
export { modFiles } from "./files.ts";
