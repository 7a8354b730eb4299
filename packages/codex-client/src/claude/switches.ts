import type { Job, TurnOptions } from "../call.ts";
import { save } from "../folder.ts";
import type { Environment } from "../locate.ts";
import { SERVER_NAME } from "../tools/server.ts";

const VARIABLES = {
  // Otherwise an `@path` anywhere in the prompt makes Claude Code read and send that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_MAX_RETRIES: "2",
  // Otherwise the model would have to search for our tools with a built-in one, which it does not get.
  ENABLE_TOOL_SEARCH: "false",
};

/** What a running Claude Code tells its children about its own session. */
const SESSION_VARIABLE =
  /^CLAUDE(?:CODE$|_(?:PID|PROJECT_DIR|ENV_FILE|PLUGIN_)|_CODE_(?:ENTRYPOINT|SESSION_|CHILD_SESSION|MESSAGING_|SSE_PORT))/;

export const claudeEnvironment = (env: Environment): Environment => ({
  ...Object.fromEntries(Object.entries(env).filter(([name]) => !SESSION_VARIABLE.test(name))),
  ...VARIABLES,
});

export async function claudeArguments(
  { model, effort }: Pick<TurnOptions, "model" | "effort">,
  { folder, instructions, schema, server }: Job,
): Promise<string[]> {
  // Safe mode drops every MCP server but one of this type, whose messages travel over standard input and output.
  const servers = { mcpServers: { [SERVER_NAME]: { type: "sdk", name: SERVER_NAME } } };
  return [
    ...["--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"],
    ...["--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--disable-slash-commands"],
    ...["--tools=", "--permission-mode=dontAsk"],
    // The `env` of the user's settings wins over the real environment, and these settings win over the user's.
    `--settings=${JSON.stringify({ env: VARIABLES })}`,
    `--system-prompt-file=${await save(folder, "instructions.md", instructions)}`,
    ...(server ? [`--mcp-config=${JSON.stringify(servers)}`, `--allowedTools=mcp__${SERVER_NAME}`] : []),
    ...(schema ? [`--json-schema=${JSON.stringify(schema)}`] : []),
    ...(model ? [`--model=${model}`] : []),
    ...(effort ? [`--effort=${effort}`] : []),
  ];
}
