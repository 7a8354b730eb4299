import { buildToolInput } from "@reflexkit/hook-sdk/testing";
import { createProject, guard, hostFor } from "../support.ts";

export const PASSWORD = ["q7Lm2zXk", "9qQr7tvB"].join("");
export const ENV = `PORT=3000\nDB_PASSWORD=${PASSWORD}\nSENTRY_DSN=\n`;

/** A project whose ignored `.env` has a secret. */
export function projectWithEnv({ files = {}, ...options } = {}) {
  const sandbox = createProject({ files: { ".gitignore": ".env\n", ...files }, ...options });
  sandbox.write({ ".env": ENV });
  return sandbox;
}

/** The guard's outcome for a call that has finished with this response. */
export function finish(sandbox, tool_response, { tool = "Bash", input = { command: "npm start" }, host = {} } = {}) {
  const fields = { cwd: sandbox.cwd, session_id: sandbox.root, tool_response };
  return guard.handle(buildToolInput("PostToolUse", tool, input, fields), { host: { ...hostFor(sandbox), ...host } });
}

export const printed = (stdout) => ({ stdout, stderr: "", interrupted: false });
