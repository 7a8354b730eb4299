import { library } from "../../tsup.base.ts";
import { BUILT_IN } from "./src/rules/built-in.ts";

const entries = {
  index: "src/index.ts",
  node: "src/node.ts",
  authoring: "src/authoring.ts",
  schema: "src/schema.ts",
  powershell: "src/powershell/analyse.ts",
};

export default library(entries, {
  external: ["@reflexkit/rule-engine/powershell"],
  esbuildPlugins: [
    {
      name: "precompute-built-in-rules",
      setup: (build) =>
        build.onLoad({ filter: /[\\/]rules[\\/]built-in\.ts$/ }, () => ({
          contents: `export const BUILT_IN = ${JSON.stringify(BUILT_IN)};`,
        })),
    },
  ],
});
