export { hostOf, isActive, listen, serve } from "./adapter.ts";
export type { Engine, On } from "./engine.ts";
