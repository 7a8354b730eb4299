/** FNV-1a with the length beside it: quick, and too short to give the line back. */
export function hashLine(line: string): number {
  let sum = 0x811c9dc5;
  for (let index = 0; index < line.length; index++) sum = Math.imul(sum ^ line.charCodeAt(index), 0x01000193);
  return (sum >>> 0) * 256 + (line.length % 256);
}

const TAG = /\0(\d+)$/;

/**
 * A stored line that is not the original carries the original's hash as a tag. So a diff can tell whether a masked line
 * has changed, though no copy of it was kept.
 */
export const tagged = (shown: string, original: string): string =>
  shown === original ? original : `${shown}\0${TAG.exec(original)?.[1] ?? hashLine(original)}`;

export const untagged = (text: string): string => text.replace(/\0\d+$/gm, "");

/** Puts back each tagged line that one of these other versions of the file still has. */
export function restoreLines(text: string, versions: readonly { text: string }[]): string {
  if (!text.includes("\0")) return text;
  const originals = new Map(versions.flatMap((other) => other.text.split("\n")).map((line) => [hashLine(line), line]));
  return text
    .split("\n")
    .map((line) => originals.get(Number(TAG.exec(line)?.[1])) ?? line)
    .join("\n");
}
