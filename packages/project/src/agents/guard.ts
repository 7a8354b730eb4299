import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createGuard, projectScope } from "@reflexkit/guard";
import { createHooks, type HookContext, type Hooks } from "@reflexkit/hook-sdk";
import { guardOptions } from "../node.ts";
import { openProject, type Project } from "../project.ts";
import { claim, removeOldClaims } from "./claims.ts";
import { lastCallFile, sharedDataFolder } from "./folders.ts";

/** When another agent last got a prompt in this project. It tells the CLI which data folder is in use. */
export const lastAgentPrompt = (project: Pick<Project, "store" | "policy">) =>
  projectScope(project).value("last-agent-prompt", { initial: 0 });

/** The guard for the agents other than Claude Code. `copy` is the folder that this program is in. */
export function guardForAgents(copy: string): Hooks {
  const data = sharedDataFolder(process.env);
  const claims = join(data, "agents", "claims");
  // Codex and Copilot CLI set these two for a plugin, to folders of their own.
  const env = { ...process.env, CLAUDE_PLUGIN_DATA: data, CLAUDE_PLUGIN_ROOT: copy };

  // The guard itself says so when state cannot be written.
  const hooks = createHooks({ onFault: () => undefined })
    .mount(createGuard(guardOptions))
    .on("PreToolUse", (_call, { hostName }) => writeFileSync(lastCallFile(data, hostName), ""))
    .on("UserPromptSubmit", async (_prompt, context) => {
      await lastAgentPrompt(await openProject(context)).set(Date.now());
      removeOldClaims(claims);
    });

  return {
    ...hooks,
    handle(input, options = {}) {
      const taker = claim(claims, identityOf(options.host), copy) ? hooks : createHooks();
      return taker.handle(input, { ...options, host: { ...options.host, env } });
    },
  };
}

/** What is the same for each copy that gets an event. OpenCode shows a plugin the changes of the one before it. */
function identityOf({ hostName, rawInput }: Partial<HookContext> = {}): unknown {
  const { event, input } = Object(rawInput);
  return hostName === "opencode" ? [process.pid, event, input.sessionID, input.callID] : rawInput;
}
