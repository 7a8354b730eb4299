import type { Host } from "../context.ts";
import { nodeFiles } from "./files.ts";
import { hasSeen } from "./seen.ts";

/** What handlers get under Node for this input. */
export const nodeHost = (input: unknown): Partial<Host> => ({
  env: process.env,
  environment: async () => process.env,
  projectDir: process.env.CLAUDE_PROJECT_DIR,
  files: nodeFiles,
  hasSeen: (toolUseId) => hasSeen(Object(input), toolUseId),
});
