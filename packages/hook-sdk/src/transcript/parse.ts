import { toBlocks, toText } from "../content.ts";
import { isUserPrompt, taskNoticeOf } from "../prompt.ts";
import { isObject } from "../values.ts";

interface Origin {
  cwd?: string;
  timestamp?: string;
  /** The git branch that was checked out. */
  branch?: string;
}

export interface TextEntry extends Origin {
  kind: "user" | "assistant";
  text: string;
}

export interface ToolEntry extends Origin {
  kind: "tool";
  id: string;
  name: string;
  /** As the model sent it, so paths may be relative to `cwd`. */
  input: Record<string, unknown>;
  /** Absent while the call runs, or if its result was lost. */
  result?: string;
  isError?: boolean;
}

/** What the host notes between the messages. */
export type NoticeEntry = Origin &
  ({ kind: "compaction" } | { kind: "task-end"; toolUseId: string | undefined; succeeded: boolean });

export type TranscriptEntry = TextEntry | ToolEntry;
export type Result = { kind: "result"; id: string; result: string; isError: boolean };
type Part = TranscriptEntry | NoticeEntry | Result;

/** Most of a transcript is bookkeeping, which its first bytes give away. */
const bookkeeping = /^\{"type":"(?:api-|queue-|file-history|progress)|^\{[^{]*"attachment":\{"type":"(?!queued_)\w+"/;

/** What one line says. A damaged line says nothing. */
export function parseLine(line: Buffer): Part[] {
  if (bookkeeping.test(line.toString("latin1", 0, 200))) return [];
  let row: unknown;
  try {
    row = JSON.parse(line.toString().trim());
  } catch {
    return [];
  }
  if (!isObject(row)) return [];
  const origin = { cwd: asString(row.cwd), timestamp: asString(row.timestamp), branch: asString(row.gitBranch) };
  const { type, message, attachment } = row;

  if (row.subtype === "compact_boundary") return [{ kind: "compaction", ...origin }];
  const sent = isObject(attachment) ? attachment.prompt : type === "user" && isObject(message) && message.content;
  const ended = typeof sent === "string" && taskNoticeOf({ prompt: sent });
  if (ended) return [{ kind: "task-end", toolUseId: ended.toolUseId, succeeded: ended.succeeded, ...origin }];

  // A prompt that is typed while Claude works is stored as an attachment.
  if (isObject(attachment) && attachment.type === "queued_command" && !attachment.isMeta) {
    return userText(toText(attachment.prompt), origin);
  }
  if ((type !== "user" && type !== "assistant") || !isObject(message) || message.model === "<synthetic>") return [];
  const byHost = row.isMeta || row.isCompactSummary || row.rowSource === "harness";

  return toBlocks(message.content).flatMap((block): Part[] => {
    if (block.type === "tool_result" && typeof block.tool_use_id === "string") {
      return [{ kind: "result", id: block.tool_use_id, result: toText([block]), isError: block.is_error === true }];
    }
    if (block.type === "tool_use" && typeof block.id === "string" && typeof block.name === "string") {
      const input = isObject(block.input) ? block.input : {};
      return [{ kind: "tool", id: block.id, name: block.name, input, ...origin }];
    }
    const text = block.type === "text" && !byHost && asString(block.text);
    if (!text) return [];
    return type === "user" ? userText(text, origin) : [{ kind: "assistant", text, ...origin }];
  });
}

/** Keeps what the user wrote, and leaves out what only travels under their role, such as the output of `!cat .env`. */
function userText(text: string, origin: Origin): TextEntry[] {
  if (!text || !isUserPrompt({ prompt: text }) || /^<(?:local-command-|bash-std|ide_)/.test(text)) return [];
  if (/^\[Request interrupted by user[^\]]*\]$/.test(text)) return [];
  if (!/^<command-(?:name|message)>/.test(text)) return [{ kind: "user", text, ...origin }];
  const typed = `${between(text, "command-name")} ${between(text, "command-args")}`;
  return [{ kind: "user", text: typed.trim(), ...origin }];
}

function between(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  return start < 0 ? "" : text.slice(start + tag.length + 2, text.lastIndexOf(`</${tag}>`));
}

const asString = (value: unknown) => (typeof value === "string" ? value : undefined);
