import { library } from "../../tsup.base.ts";
import { BUILT_IN } from "./src/rules/built-in.ts";

export default library(["src/index.ts", "src/node.ts", "src/authoring.ts", "src/schema.ts"], {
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
