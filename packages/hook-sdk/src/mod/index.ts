export { connect, hostOf, listen, listenAtStart, serve } from "./adapter.ts";
export type { Engine, On } from "./engine.ts";
