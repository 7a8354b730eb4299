import { shorten } from "../text.ts";
import { maskSecrets } from "./mask.ts";
import { WithheldValues } from "./withheld-values.ts";

export interface ToolCall {
  kind: "tool";
  name: string;
  input: unknown;
  result?: string;
}

export type TranscriptEntry = { kind: "user" | "assistant"; text: string } | ToolCall;

export interface ExcerptOptions {
  maxChars: number;
  /** Whether the call touches a file that may not be sent. If this throws, the call is withheld. */
  isWithheld: (call: ToolCall) => boolean | Promise<boolean>;
}

const maxWithheldChars = 2_000_000;
const separator = "\n\n";
const leftOut = "[earlier entries left out]";
const cutMark = "\n[…]\n";
const smallestPart = 200;
const addressField = /path|^(?:file|description|pattern|glob|cwd)$/i;

/**
 * The newest entries that fit the budget, with secrets masked. A withheld call shows only its tool's name, and the
 * values in it are masked wherever else they appear, so pass the whole transcript.
 */
export async function excerptTranscript(entries: readonly TranscriptEntry[], options: ExcerptOptions): Promise<string> {
  const withheld = new Set<ToolCall>();
  for (const entry of entries) {
    if (entry.kind === "tool" && (await isWithheld(entry, options))) withheld.add(entry);
  }
  const known = learn(entries, withheld);
  if (!known) return "[transcript left out: it holds too much withheld content]".slice(0, options.maxChars);

  // Masking comes before any cut, which could otherwise leave half a secret that nothing recognises.
  const show = (text: string, limit: number) => shorten(known.mask(maskSecrets(text)), limit, cutMark);
  const render = (entry: TranscriptEntry, limit: number): string => {
    if (entry.kind !== "tool") return `${entry.kind === "user" ? "User" : "Assistant"}: ${show(entry.text, limit * 2)}`;
    if (withheld.has(entry)) return `Tool ${entry.name}: [withheld]`;
    const call = `Tool ${entry.name}: ${show(inputText(entry), limit / 2)}`;
    return entry.result ? `${call}\nResult: ${show(entry.result, limit / 2)}` : call;
  };

  const kept: string[] = [];
  let room = options.maxChars;
  for (let index = entries.length - 1; index >= 0; index--) {
    const text = render(entries[index] as TranscriptEntry, Math.max(options.maxChars / 4, smallestPart * 2));
    const space = room - (index > 0 ? leftOut.length + separator.length : 0);
    if (text.length > space && kept.length > 0 && space < smallestPart) {
      kept.push(leftOut);
      break;
    }
    if (space <= 0) return shorten(text, room, cutMark);
    kept.push(shorten(text, space, cutMark));
    room -= Math.min(text.length, space) + separator.length;
  }
  return kept.reverse().join(separator);
}

async function isWithheld(call: ToolCall, options: ExcerptOptions): Promise<boolean> {
  try {
    return await options.isWithheld(call);
  } catch {
    return true;
  }
}

/** The values to keep out of the excerpt, or nothing when there are too many to track. */
function learn(entries: readonly TranscriptEntry[], withheld: Set<ToolCall>): WithheldValues | undefined {
  const known = new WithheldValues();
  let size = 0;
  for (const entry of entries) {
    const text = entry.kind === "tool" ? `${inputText(entry)}\n${entry.result ?? ""}` : entry.text;
    if (entry.kind !== "tool" || !withheld.has(entry)) {
      known.addSecretsIn(text, 12);
      continue;
    }
    size += text.length;
    if (size > maxWithheldChars) return undefined;
    known.addContent(entry.result ?? "");
    for (const [name, value] of fieldsOf("input", entry.input)) {
      if (name === "command" && !value.includes("\n")) known.addValuesIn(value);
      else if (!addressField.test(name)) known.addContent(value);
    }
    known.addSecretsIn(text, 0);
  }
  return known;
}

// Not JSON, whose escapes would disguise a value.
const inputText = ({ input }: ToolCall): string =>
  fieldsOf("input", input)
    .map(([name, value]) => `${name}: ${value}`)
    .join("\n");

function fieldsOf(name: string, value: unknown): [name: string, value: string][] {
  if (value === undefined || value === null) return [];
  if (typeof value !== "object") return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, field]) => fieldsOf(Array.isArray(value) ? name : key, field));
}
