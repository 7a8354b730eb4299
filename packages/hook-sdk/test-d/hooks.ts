import {
  addContext,
  allow,
  ask,
  createHooks,
  deny,
  type Handler,
  type HookInput,
  keepGoing,
  notify,
  rewriteInput,
  setFields,
  tellUser,
} from "@reflexkit/hook-sdk";
import { type buildInput, buildToolInput } from "@reflexkit/hook-sdk/testing";
import * as z from "zod/mini";
import { same } from "./expect.ts";

const hooks = createHooks();

// Inputs are narrowed by event, and stay open to new values.
hooks.on("SessionStart", (input) => {
  same<typeof input, HookInput<"SessionStart">>();
  same<typeof input.source, "startup" | "resume" | "clear" | "compact" | "fork" | (string & {})>();
  // @ts-expect-error: only tool events have it
  input.tool_name;
});

// Then by tool.
hooks.on("PreToolUse", { tool: "Bash" }, ({ tool_name, tool_input }) => {
  same<typeof tool_name, "Bash">();
  same<typeof tool_input.command, string>();
  same<typeof tool_input.timeout, number | undefined>();
  // @ts-expect-error: that is Write's
  tool_input.file_path;
});
hooks.on("PostToolUse", { tool: ["Edit", "Write"] }, (input) => {
  same<typeof input.tool_input.file_path, string>();
  if (input.tool_name === "Write") same<typeof input.tool_input.content, string>();
  else same<typeof input.tool_response.oldString, string>();
});
hooks.on("PostToolUse", { tool: /^mcp__/ }, ({ tool_input, tool_response }) => {
  same<typeof tool_input, Record<string, unknown>>();
  same<typeof tool_response, unknown>();
});
hooks.on("PreToolUse", { timeoutMs: 5 }, ({ tool_input }) => same<typeof tool_input, Record<string, unknown>>());

// Or by the user's schema.
hooks.on("PreToolUse", { tool: "mcp__db__query", schema: z.object({ sql: z.string() }) }, ({ tool_input }) => {
  same<typeof tool_input, { sql: string }>();
  return rewriteInput({ sql: `${tool_input.sql} LIMIT 10` });
});

// Answers combine, and may be conditional or promised.
hooks.on("PreToolUse", async ({ cwd }) => [deny("No."), cwd === "/" && tellUser("At the root."), undefined]);
hooks.on("Stop", { failClosed: true }, (_, { earlier }) => (earlier.decision ? undefined : keepGoing("More.")));
hooks.on("PostToolUse", { wake: { summary: "Done" } }, () => keepGoing("Look."));
hooks.on("SessionStart", { matcher: ["compact"] }, () => setFields({ sessionTitle: "Work" }));
const named: Handler<"Notification"> = ({ message }) => notify(message);
hooks.on("Notification", named);

// @ts-expect-error: nothing can be refused once it has run
hooks.on("PostToolUse", () => deny("No."));
// @ts-expect-error: not inside a list or a promise either
hooks.on("PostToolUse", async () => [addContext("Fine."), ask("Sure?")]);
// @ts-expect-error: context at Stop would hold the turn, which keepGoing says plainly
hooks.on("Stop", () => addContext("More."));
// @ts-expect-error: the summariser would be sent it
hooks.on("PreCompact", () => tellUser("Hello."));
// @ts-expect-error: nobody would read it
hooks.on("SessionEnd", () => notify("Bye."));
// @ts-expect-error: the host ignores a decision from the background
hooks.on("PreToolUse", { background: true }, () => allow());
// @ts-expect-error: only `wake` can do that
hooks.on("Stop", { background: true }, () => keepGoing("More."));
// @ts-expect-error: the host's own JSON is not an answer
hooks.on("PreToolUse", () => ({ decision: "block" }));
// @ts-expect-error: Bash has no such field
hooks.on("PreToolUse", { tool: "Bash" }, () => rewriteInput({ comand: "ls" }));
// @ts-expect-error: the command is a string
hooks.on("PreToolUse", { tool: "Bash" }, () => rewriteInput({ command: 1 }));
// @ts-expect-error: that field is SessionStart's
hooks.on("PostToolUse", () => setFields({ sessionTitle: "Work" }));

// @ts-expect-error: a misspelt event
hooks.on("PreTooluse", () => {});
// @ts-expect-error: Stop is not about a tool
hooks.on("Stop", { tool: "Bash" }, () => {});
// @ts-expect-error: Stop takes no matcher
hooks.on("Stop", { matcher: "main" }, () => {});
// @ts-expect-error: there is nothing to hold back
hooks.on("SessionStart", { failClosed: true }, () => {});
// @ts-expect-error: it is timeoutMs
hooks.on("Stop", { timeout: 5 }, () => {});

same<ReturnType<typeof buildInput<"Stop">>, HookInput<"Stop">>();
// @ts-expect-error: Read has no command
buildToolInput("PreToolUse", "Read", { command: "ls" });
