import { library } from "../../tsup.base.ts";

export default library({
  index: "src/index.ts",
  claude: "src/claude/index.ts",
  find: "src/locate.ts",
  testing: "src/testing/index.ts",
});
