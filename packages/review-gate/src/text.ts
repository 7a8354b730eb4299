// Importing `node:util` for this would cost the start of each turn a tenth of its time.
const TERMINAL_CODE = /\p{Cc}(?<![\t\n\r])(?:\[[0-?]{0,40}[@-~]|\][^\p{Cc}]{0,2000}\p{Cc}\\?)/gu;

/** Keeps the start and the end, where requests and command output say the most. */
export function shorten(text: string, maxChars: number, mark = " […] "): string {
  if (text.length <= maxChars) return text;
  const half = Math.floor((maxChars - mark.length) / 2);
  if (half <= 0) return "";
  // A cut may fall inside a surrogate pair, which JSON readers refuse.
  return `${text.slice(0, half)}${mark}${text.slice(-half)}`.replace(/\p{Surrogate}/gu, "");
}

/** Takes out what could drive a terminal, hide from a reader, or pass for a tag of the agent's host. */
export const harmless = (text: string): string =>
  text
    .replace(TERMINAL_CODE, "")
    .replace(/[^\P{Cc}\n\t]|[\u200B\u2028-\u202E\u2066-\u2069\u{E0000}-\u{E007F}]/gu, "")
    .replace(/<(?=\/?(system|task-notification|function_|antml|tool_|user-prompt))/gi, "‹");

export const oneLine = (text: string, maxChars = 400): string =>
  shorten(harmless(text).replace(/\s+/g, " ").trim(), maxChars);

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** Names the first few and counts the rest. */
export function listed(items: readonly string[], most: number): string {
  const rest = items.length > most ? ` and ${items.length - most} more` : "";
  return (
    items
      .slice(0, most)
      .map((item) => oneLine(item))
      .join(", ") + rest
  );
}
