import type { Capabilities, Host, HostName } from "../context.ts";
import type { Outcome } from "../outcome.ts";
import type { CommandOutput } from "../protocol/command.ts";
import type { Fields } from "../values.ts";
import type { ToolTable } from "./tools.ts";

/** Everything that is particular to the protocol of one host other than Claude Code. */
export interface Adapter<Output = CommandOutput> {
  name: HostName;
  /** The name that people know it by. */
  title: string;
  /** The host's names for the events that it has, by their common names. */
  events: Readonly<Record<string, readonly string[]>>;
  tools: ToolTable;
  /** A regular expression for the names of its MCP tools. */
  mcpTools: string;
  /** What it does with an answer, where that is the same for every event. */
  can: Pick<Capabilities, "ask" | "keepGoing"> & { halt: boolean };
  /** The common events at which it lets a tool's output be replaced. */
  replacesAt: readonly string[];
  decode(raw: Fields, env: Host["env"]): Decoded;
  encode(reply: HostReply, raw: Fields): Output;
}

/** One event of a host, in the shape that handlers see, which is Claude Code's. */
export interface Decoded {
  input: Fields;
  /** Where this very event differs from what the adapter says. */
  can?: Partial<Capabilities>;
  /** The folder in which the host was started. */
  projectDir?: string;
  hasSeen?: Host["hasSeen"];
  /** Translates a rewritten tool input back. */
  toHostInput?(toolInput: Fields): Fields;
  /** Puts what the host wrote around a tool's output, such as the exit code, around a replacement. */
  toHostOutput?(text: string): string;
}

/** An outcome that contains only what the host carries out, with its texts joined and its tool call translated back. */
export interface HostReply extends Pick<Outcome, "event" | "decision" | "halt" | "toolInput" | "raw"> {
  reason?: string;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** The text that replaces the tool's output. */
  output?: string;
}

/** The events that every adapter has, under Claude Code's names. Most hosts report a failed call like any other. */
export const commonEvents = {
  SessionStart: ["SessionStart"],
  UserPromptSubmit: ["UserPromptSubmit"],
  PreToolUse: ["PreToolUse"],
  PostToolUse: ["PostToolUse"],
  PostToolUseFailure: ["PostToolUse"],
  Stop: ["Stop"],
  SessionEnd: ["SessionEnd"],
} as const;
