import type { Effect, ToolCall } from "../effects/effect.ts";
import { hash } from "../text.ts";

/** Inputs that say how a call is shown or waited for, not what it does. */
const INCIDENTAL = new Set(["description", "timeout", "timeout_ms", "run_in_background"]);
const PATH_KEYS = new Set(["file_path", "notebook_path"]);

/** A short text that is equal for two calls that do the same, whatever the order of their keys. */
export function identityOf({ tool, input }: ToolCall, effects: readonly Effect[]): string {
  // For an MCP tool, a description or a timeout may be the very thing that is set.
  const isIncidental = (key: string) => INCIDENTAL.has(key) && !tool.startsWith("mcp__");
  // A file's path counts as it resolves, not as it is written.
  const path = effects[1] && "path" in effects[1] ? effects[1].path : undefined;
  const given = Object.entries(input ?? {})
    .filter(([key]) => !isIncidental(key))
    .map(([key, value]) => [key, PATH_KEYS.has(key) ? (path ?? value) : value]);

  const parts = [tool];
  const values: unknown[] = [Object.fromEntries(given)];
  for (const value of values) {
    const entries = typeof value === "object" && value && Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    parts.push(entries ? entries.map(([key]) => key).join() : `${typeof value} ${value}`);
    for (const [, inner] of entries || []) values.push(inner);
  }
  return hash(parts.join("\0"));
}
