import { BUILT_IN } from "./src/built-in.ts";

interface Bundler {
  onLoad(modules: { filter: RegExp }, load: () => { contents: string }): void;
}

/** An esbuild plugin that replaces the built-in rules with their value. As one JSON text it is the quickest to load. */
export const precomputeBuiltInRules = {
  name: "precompute-built-in-rules",
  setup: (build: Bundler) =>
    build.onLoad({ filter: /[\\/]src[\\/]built-in\.ts$/ }, () => ({
      contents: `export const BUILT_IN = JSON.parse(${JSON.stringify(JSON.stringify(BUILT_IN))});`,
    })),
};
