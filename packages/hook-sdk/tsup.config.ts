import { library } from "../../tsup.base.ts";

export default library(
  {
    index: "src/index.ts",
    mod: "src/mod/index.ts",
    node: "src/node/index.ts",
    agent: "src/agent.ts",
    opencode: "src/opencode.ts",
    install: "src/install.ts",
    transcript: "src/transcript/index.ts",
    testing: "src/testing/index.ts",
    build: "src/build/index.ts",
    cli: "src/cli/main.ts",
  },
  {
    // A hook starts before every tool call, so each entry is one small file, with zod inlined.
    splitting: false,
    minify: true,
    esbuildOptions: (options) => Object.assign(options, { lineLimit: 120, mainFields: ["module", "main"] }),
  },
);
