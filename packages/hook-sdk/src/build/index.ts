export { type BuildOptions, type BuildResult, build } from "./build.ts";
export type { Manifest } from "./manifest.ts";
export type { InProcessOptions } from "./mod.ts";
