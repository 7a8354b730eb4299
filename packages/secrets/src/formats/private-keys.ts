import { type Span, tailSpan } from "../span.ts";

// A run never starts with the letter of an escape, or with the plus sign of a diff.
const runStart = String.raw`(?:(?<![\\\w+/])(?!^\+)|(?<=\\[nrt]|^\+))`;
const longRun = new RegExp(String.raw`${runStart}[A-Za-z\d+/]{40}[A-Za-z\d+/]*={0,2}`, "gm");
const anyRun = new RegExp(String.raw`${runStart}(?!// )[A-Za-z\d+/]{2,}={0,2}(?![\w+/\t→:.-])`, "gm");
// Between two lines of a key: line breaks and quotes, then grep's prefix, a line number or the sign of a comment or diff.
const lineGap = String.raw`(?:\\+[rn]|[\s"'\x60,+]){1,60}(?:(?:\S{1,100}[:-]\d+[:-]|\d+[\t→:]|[#*>/-]{1,3})[ \t"']{0,60})?`;
const onlyGap = new RegExp(`^${lineGap}$`);
const shortLastLine = new RegExp(String.raw`^${lineGap}([A-Za-z\d+/]{2,39}={0,2})(?=["'\\\r\n]| ?---|$)`);

const begin = String.raw`BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}`;
const inside = "(?:(?!----)[^(){}])";
const wholeKey = new RegExp(`${begin}(${inside}{16,16000})(?=-{4,6} ?END)`, "g");
const header = new RegExp(`(?:${begin}|Private-Lines:)${inside}*$`);
const footer = new RegExp(String.raw`^${inside}*-{4,6} ?END [A-Z\d ]{0,20}PRIVATE KEY`);
const publicLabel = /CERTIFICATE|PUBLIC KEY|SIGNATURE|PARAMETERS|CRL|base64/i;
// How PKCS #1, PKCS #8, SEC 1 and OpenSSH keys start in base64.
const privateEncoding = /^(?:MII[\w+/]{3}IBA(?:AK|DAN)|MIG[\w+/]AgEA|MIGkAgEB|MH[cQ]CAQEE|MC4CAQAw|b3BlbnNzaC1rZXk)/;
const anyLabel = new RegExp(`PRIVATE KEY|Private-Lines|${privateEncoding.source.slice(1)}`);
const margin = 200;

/** `labelled` keys have a header, a footer or the first bytes of a key. `any` also takes lines that are merely like one. */
type Reach = "labelled" | "any";

/** The bodies of private keys, also when a diff, JSON or a cut has changed what is around their lines. */
export function findPrivateKeys(text: string, reach: Reach): Span[] {
  if (reach === "labelled" && !anyLabel.test(text)) return [];
  return [
    ...Array.from(text.matchAll(wholeKey), (key) => bodyOf(text, tailSpan(key))).flat(),
    ...blocksOf(text).flatMap((lines) => keyLines(text, lines, reach)),
  ];
}

function bodyOf(text: string, [start, end]: Span): Span[] {
  const body = text.slice(start, end);
  if (!/[A-Za-z\d+/]{16}/.test(body)) return [];
  return Array.from(body.matchAll(anyRun), ({ 0: run, index }) => [start + index, start + index + run.length]);
}

/** Long runs of base64, grouped when they are consecutive lines. */
function blocksOf(text: string): Span[][] {
  const blocks: Span[][] = [];
  for (const run of text.matchAll(longRun)) {
    const isHexOrName = !/[G-Z]/.test(run[0]) || /^(?:[A-Z][a-z]{2,})+(?:V\d)?$/.test(run[0]);
    if (isHexOrName) continue;
    const block = blocks.at(-1);
    if (block && onlyGap.test(text.slice(block.at(-1)?.[1], run.index))) block.push(tailSpan(run));
    else blocks.push([tailSpan(run)]);
  }
  return blocks;
}

function keyLines(text: string, lines: Span[], reach: Reach): Span[] {
  const [start = 0, end = 0] = [lines[0]?.[0], lines.at(-1)?.[1]];
  const before = text.slice(Math.max(0, start - margin), start);
  const after = text.slice(end, end + margin);
  const isKey = header.test(before) || footer.test(after) || privateEncoding.test(text.slice(start, start + 20));
  // With both ends cut off, only the width of its lines gives a key away.
  const hasKeyWidth = lines.filter(([from, to]) => to - from === 64 || to - from === 70).length > 1;
  if (!isKey && (reach === "labelled" || !hasKeyWidth || publicLabel.test(before + after))) return [];
  const last = shortLastLine.exec(after);
  if (!last) return lines;
  const [from, to] = tailSpan(last);
  return [...lines, [end + from, end + to]];
}
