import { basename } from "node:path";
import { createHooks, notify } from "@reflexkit/hook-sdk";

/** Raises a desktop notification when Claude is waiting for you. */
export default createHooks().on(
  "Notification",
  { matcher: ["idle_prompt", "permission_prompt"] },
  ({ message }, { projectDir }) => notify(`${basename(projectDir)}: ${message}`),
);
