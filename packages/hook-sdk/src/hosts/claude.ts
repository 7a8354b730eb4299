import { claudeCapabilities } from "../context.ts";
import { toCommandOutput } from "../protocol/command.ts";
import type { Adapter } from "./adapter.ts";

export const claude: Adapter = {
  name: "claude",
  decode: (input, env) => ({
    input,
    can: claudeCapabilities(input.hook_event_name),
    projectDir: env.CLAUDE_PROJECT_DIR,
  }),
  encode: (outcome, _raw, lane) => toCommandOutput(outcome, lane),
};
