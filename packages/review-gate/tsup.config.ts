import { library } from "../../tsup.base.ts";

export default library({
  index: "src/index.ts",
  mask: "src/privacy/mask.ts",
  status: "src/status.ts",
});
