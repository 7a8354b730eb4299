import { StoreError } from "./errors.ts";
import { MAX_FILE_BYTES } from "./files.ts";
import { uniqueId } from "./names.ts";

const FORMAT = 1;

/** One line of a state file. Its text is kept so that it can be written back with what we do not understand of it. */
export interface Line {
  text: string;
  fields: Record<string, unknown>;
}

/** The lines below the header. One that is not a JSON object is damage, and costs only itself. */
export function parseFile(path: string, content: string | undefined, onDamage?: (path: string) => void): Line[] {
  if (content === undefined) return [];
  const lines: Line[] = [];
  let isDamaged = content === "";
  for (const raw of content.split("\n")) {
    const text = raw.trim();
    const fields = parseObject(text);
    isDamaged ||= fields === undefined && text !== "";
    if (fields === undefined) continue;
    if (typeof fields.format !== "number") lines.push({ text, fields });
    else if (fields.format > FORMAT) {
      throw new StoreError("newer-format", `${path} has format ${fields.format}, and this version reads ${FORMAT}`);
    }
  }
  if (isDamaged) onDamage?.(path);
  return lines;
}

/** The header's id makes each version of a file differ from every earlier one. */
export function formatFile(path: string, lines: Line[]): string {
  const header = JSON.stringify({ format: FORMAT, id: uniqueId() });
  const content = `${[header, ...lines.map((line) => line.text)].join("\n")}\n`;
  if (content.length * 3 > MAX_FILE_BYTES && byteLength(content) > MAX_FILE_BYTES) {
    throw new StoreError("too-large", `${path} would pass the limit of 4 MiB`);
  }
  return content;
}

export const toLine = (fields: Line["fields"]): Line => ({ text: JSON.stringify(fields), fields });

export const isExpired = ({ fields: { at } }: Line, now: number, ttlMs = Number.POSITIVE_INFINITY): boolean =>
  typeof at === "number" && now - at >= ttlMs;

export const byteLength = (text: string): number =>
  /[\u0080-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;

function parseObject(text: string): Line["fields"] | undefined {
  if (!text.startsWith("{") || !text.endsWith("}")) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
