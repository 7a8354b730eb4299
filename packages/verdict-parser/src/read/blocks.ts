import { type Json, readJson } from "./json.ts";

/** `spaced` says that a blank line comes before the block. */
export type Block = { spaced: boolean } & (
  | { kind: "line"; text: string }
  | { kind: "code"; text: string; language: string }
  | { kind: "table"; rows: string[][] }
  | { kind: "json"; value: Json | undefined }
);

const fenceOpening = /^[ \t>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})[ \t]*([\w+#-]*)/;
const jsonOpening = /(?:\[\s*)?\{\s*(?:\/\/.{0,200}\n\s*)?(?:["'][\w $-]+["']|\w+)\s*:/y;

/** Splits a reply into its non-empty lines, code, tables and JSON. A reply that is one fence is read as its content. */
export function readBlocks(text: string): Block[] {
  const blocks = split(text);
  const [only] = blocks;
  return blocks.length === 1 && only?.kind === "code" && isProse(only) ? split(only.text) : blocks;
}

export const isProse = ({ language }: { language: string }) =>
  /^(?:te?xt|plain\w*|markdown|md|ya?ml|xml|)$/.test(language);

function split(text: string): Block[] {
  const blocks: Block[] = [];
  let position = 0;
  let spaced = false;
  // Text that has already failed to be JSON is not tried again, which keeps the time linear.
  let triedUntil = 0;
  const nextLine = (): string => {
    const end = text.indexOf("\n", position);
    const line = text.slice(position, end < 0 ? undefined : end);
    position += line.length + 1;
    return line;
  };

  while (position < text.length) {
    const start = position;
    const line = nextLine();
    if (!line.trim()) {
      spaced = true;
      continue;
    }
    const [, fence, language = ""] = fenceOpening.exec(line) ?? [];
    const lead = /^(?:[^{`]{0,80}[:.] )?\s*(?=[{[])/.exec(line)?.[0];
    if (fence) {
      const lines = [line.replace(/^[^{]*/, "")];
      while (position < text.length) {
        const inner = nextLine();
        const bare = inner.replace(/^[\s>]*/, "").trimEnd();
        if (bare.startsWith(fence) && /^(?:`+|~+)$/.test(bare)) break;
        lines.push(inner);
      }
      blocks.push(fenced(lines.join("\n").trim(), language.toLowerCase(), spaced));
    } else if (lead !== undefined && start >= triedUntil && startsJson(text, start + lead.length)) {
      const { value, end } = readJson(text, start + lead.length);
      if (lead.trim()) blocks.push({ kind: "line", text: lead, spaced });
      blocks.push({ kind: "json", value, spaced });
      if (value) position = end;
      else triedUntil = end;
    } else if (!addRow(blocks, line, spaced)) {
      for (const part of line.split(/<br ?\/?>/i)) if (part.trim()) blocks.push({ kind: "line", text: part, spaced });
    }
    spaced = false;
  }
  return blocks;
}

function startsJson(text: string, start: number): boolean {
  jsonOpening.lastIndex = start;
  return jsonOpening.test(text);
}

function fenced(text: string, language: string, spaced: boolean): Block {
  if (!/^(?:json[c5]?|text|)$/.test(language) || !startsJson(text, 0)) return { kind: "code", text, language, spaced };
  return { kind: "json", value: readJson(text, 0).value, spaced };
}

/** Adds the line to a table, if it is part of one. Without outer pipes, a table is known by the rule under its header. */
function addRow(blocks: Block[], line: string, spaced: boolean): boolean {
  if (!line.includes("|")) return false;
  const last = spaced ? undefined : blocks.at(-1);
  const isRule = /^[\s|:-]+$/.test(line);
  if (last?.kind === "table") {
    if (!isRule) last.rows.push(cells(line));
  } else if (isRule && last?.kind === "line") {
    blocks[blocks.length - 1] = { kind: "table", rows: [cells(last.text)], spaced: last.spaced };
  } else if (line.trimStart().startsWith("|")) {
    blocks.push({ kind: "table", rows: [cells(line)], spaced });
  } else {
    return false;
  }
  return true;
}

const cells = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));
