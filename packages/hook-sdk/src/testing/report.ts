import { toText } from "../content.ts";
import { isObject } from "../values.ts";
import type { ModelRequest } from "./script.ts";

/** One line of Claude Code's stream-json output. */
export interface HostEvent {
  type: string;
  subtype?: string;
  session_id?: string;
  [field: string]: unknown;
}

/** What happened in a turn, or in a whole run. */
export interface Report {
  sessionId: string;
  /** What the main agent was told in each request: `told[0]` has the prompt, and `told[n]` follows its nth step. */
  told: string[];
  /** The notices that the user was shown, one after another. */
  shown: string;
  /** The main agent's tool results. */
  results: ModelRequest["results"];
  /** The final answer, or the error that ended the turn. */
  answer: string;
  requests: ModelRequest[];
  events: HostEvent[];
}

export function toReport(events: HostEvent[], requests: ModelRequest[]): Report {
  const main = requests.filter(({ from }) => from === "main");
  return {
    sessionId: events.findLast((event) => event.session_id)?.session_id ?? "",
    told: main.map(({ told }) => told),
    shown: events.flatMap(notices).join("\n"),
    results: main.flatMap(({ results }) => results),
    answer: String(events.findLast(({ type }) => type === "result")?.result ?? ""),
    requests,
    events,
  };
}

function notices({ type, subtype, content, text, message }: HostEvent): string[] {
  if (type === "user" && isObject(message)) {
    return /^<local-command-std(?:out|err)>(.*)<\/local-command-/s.exec(toText(message.content))?.slice(1) ?? [];
  }
  const shown = type === "system" && (subtype === "notification" || subtype === "ui_log" ? text : content);
  return typeof shown === "string" ? [shown] : [];
}
