import { library } from "../../tsup.base.ts";
import { precomputeBuiltInRules } from "./precompute.ts";

const entries = {
  index: "src/index.ts",
  node: "src/node.ts",
  authoring: "src/authoring.ts",
  schema: "src/schema.ts",
  powershell: "src/powershell/analyse.ts",
};

export default library(entries, {
  external: ["@reflexkit/rule-engine/powershell"],
  esbuildPlugins: [precomputeBuiltInRules],
});
