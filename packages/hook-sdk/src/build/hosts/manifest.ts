import type { HostName } from "../../context.ts";
import type { Adapter } from "../../hosts/adapter.ts";
import { adapters } from "../../hosts/index.ts";
import type { Entry } from "../../protocol/entries.ts";
import { asJson } from "../../values.ts";
import type { Manifest } from "../manifest.ts";

export type OtherHost = Exclude<HostName, "claude">;

/** Registers the entries under the host's own names. It throws if the host cannot run one of them. */
export function toHostManifest(host: OtherHost, entries: readonly Entry[], command: string, title?: string): Manifest {
  const adapter = adapters[host];
  const byEvent = new Map<string, Entry[]>();
  for (const entry of entries) {
    for (const event of eventsFor(entry, adapter)) byEvent.set(event, [...(byEvent.get(event) ?? []), entry]);
  }
  const groups = [...byEvent].map(([event, served]) => {
    const seconds = Math.max(...served.map(({ timeout }) => timeout));
    // Gemini CLI counts in milliseconds, and so does Qwen Code from 1000 on.
    const timeout = host === "gemini" || (host === "qwen" && seconds >= 1000) ? seconds * 1000 : seconds;
    // Gemini CLI shows a hook's name while it runs and beside its messages, or else its whole command.
    const name = host === "gemini" ? title : undefined;
    const onFailure = host === "qwen" && served.some(({ failClosed }) => failClosed) ? "block" : undefined;
    return [
      event,
      [{ matcher: matcherFor(served, adapter), hooks: [{ type: "command", name, command, timeout, onFailure }] }],
    ];
  });
  return asJson(Object.fromEntries(groups));
}

type Names = Pick<Adapter, "title" | "events" | "tools" | "mcpTools">;

function eventsFor({ event, lane }: Entry, { title, events }: Names): readonly string[] {
  const own = events[event];
  if (own && lane === "wait") return own;
  const lack = own ? `cannot run a ${event} handler in the background` : `has no ${event} event`;
  throw new Error(`${title} ${lack}. To leave that handler out, give it the option hosts: ["claude"].`);
}

/** As in Claude Code, the matcher only saves processes, and may let too much through. */
function matcherFor(entries: readonly Entry[], { tools, mcpTools }: Names): string | undefined {
  const matchers = entries.map(({ event, matcher = "" }) => (event.includes("ToolUse") ? matcher : ""));
  // Rust's regular expressions, which some hosts use, cannot look around.
  if (matchers.some((matcher) => !matcher || /\(\?[=!<]/.test(matcher))) return undefined;
  const isList = (matcher: string) => /^[\w|]+$/.test(matcher);
  const wanted = [...new Set(matchers)].map((matcher) => (isList(matcher) ? `^(?:${matcher})$` : matcher)).join("|");
  const wants = (...names: string[]) => names.some((name) => new RegExp(wanted).test(name));

  // A patch reaches the handlers for Write and Edit, a Monitor those for Bash, and the shell differs by platform.
  const standsFor: Record<string, string[]> = {
    apply_patch: ["Write", "Edit"],
    Monitor: ["Bash"],
    Bash: ["PowerShell"],
    PowerShell: ["Bash"],
  };
  const own = Object.entries(tools).flatMap(([name, { as }]) => (wants(as, ...(standsFor[as] ?? [])) ? [name] : []));
  // Copilot CLI calls a patch an Edit.
  if (own.includes("apply_patch")) own.push("Edit");
  const mayBeMcp = wanted.includes("mcp") || !matchers.every(isList);
  return [...new Set(own)]
    .map((name) => `^${name}$`)
    .concat(wanted, mayBeMcp ? [`^${mcpTools}`] : [])
    .join("|");
}
