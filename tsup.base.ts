import type { Options } from "tsup";

/** The build that every library shares. */
export const library = (entry: Options["entry"], overrides: Options = {}): Options => ({
  entry,
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  // tsup sets `baseUrl`, which TypeScript 6 deprecates.
  dts: { compilerOptions: { ignoreDeprecations: "6.0", customConditions: [] } },
  ...overrides,
});
