import type { Span } from "./span.ts";

// A run never starts with the letter of an escape, or with the plus sign of a diff.
const base64 = (length: number) =>
  String.raw`(?:(?<![\\\w+/])(?!^\+)|(?<=\\[nrt]|^\+))[A-Za-z\d+/]{${length}}[A-Za-z\d+/]*={0,2}`;
const longRun = new RegExp(base64(40), "gm");
const anyRun = new RegExp(`${base64(2)}(?![\\w\\t→:-])`, "gm");
const wholeKey = /(BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5})((?:(?!----)[^(){}]){16,16000})-{4,5} ?END/g;
const header = /(?:BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines:)(?:(?!----)[^(){}])*$/;
const footer = /^(?:(?!----)[^(){}])*-{4,5} ?END [A-Z\d ]{0,20}PRIVATE KEY/;
const publicLabel = /CERTIFICATE|PUBLIC KEY|SIGNATURE|PARAMETERS|CRL|base64/i;
const privateEncoding = /^(?:MII[\w+/]{3}IBA(?:AK|DAN)|MIG[\w+/]AgEA|MIGkAgEB|MH[cQ]CAQEE|MC4CAQAw|b3BlbnNzaC1rZXk)/;
const shortLastLine =
  /^((?:\\+[rn]|["',]| \+)*\r?(?:\n|\\n)[+-]?[ \t"']*(?:\d+[\t→])?)([A-Za-z\d+/]{2,39}={0,2})(?=["'\\\r\n]|$)/;
const margin = 200;

/** The bodies of private keys, also when a diff, JSON or a cut has changed what is around their lines. */
export function findPrivateKeys(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 1: opening = "", 2: body = "", index } of text.matchAll(wholeKey)) {
    if (!/[A-Za-z\d+/]{16}/.test(body)) continue;
    const offset = index + opening.length;
    for (const run of body.matchAll(anyRun)) spans.push([offset + run.index, offset + run.index + run[0].length]);
  }
  for (const lines of blocksOf(text)) {
    const [start = 0, end = 0] = [lines[0]?.[0], lines.at(-1)?.[1]];
    const before = text.slice(Math.max(0, start - margin), start);
    const after = text.slice(end, end + margin);
    const isKey = header.test(before) || footer.test(after) || privateEncoding.test(text.slice(start, start + 20));
    // With both ends cut off, only the width of its lines gives a key away.
    const isCut = lines.filter(([from, to]) => to - from === 64 || to - from === 70).length > 1;
    if (!isKey && !(isCut && !publicLabel.test(before + after))) continue;
    for (const line of lines) spans.push(line);
    const [, gap = "", last] = shortLastLine.exec(after) ?? [];
    if (last) spans.push([end + gap.length, end + gap.length + last.length]);
  }
  return spans;
}

/** Long runs of base64, grouped when no more than a line break, quotes and a line's prefix lie between them. */
function blocksOf(text: string): Span[][] {
  const blocks: Span[][] = [];
  for (const { 0: run, index } of text.matchAll(longRun)) {
    if (!/[G-Z]/.test(run) || (!/\d/.test(run) && /[a-z]{6}/.test(run) && run.length !== 64 && run.length !== 70))
      continue;
    const block = blocks.at(-1);
    const gap = text.slice(block?.at(-1)?.[1], index);
    const span: Span = [index, index + run.length];
    if (block && gap.length < 120 && /^(?:\\+[rn]|[\s"'`,+])*(?:\S+[:-]\d+[:-]|\d+[\t→:]|[#*>/-]+)?[\s"']*$/.test(gap))
      block.push(span);
    else blocks.push([span]);
  }
  return blocks;
}
