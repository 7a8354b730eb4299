import { type Content, fromText, hashLine } from "./content.ts";

/** The hash of each line of a file. Unlike a copy it needs no masking, so thousands can be taken while the user waits. */
export type Outline = number[];

const LOST_LINE = "[an uncommitted line that was not kept]";

export const outlineOf = ({ text }: Content): Outline => text.split("\n").map(hashLine);

/** Rebuilds the file from the lines that other versions of it still have. */
export function fillOutline(outline: Outline, versions: Content[]): Content {
  const lines = new Map(versions.flatMap(({ text }) => text.split("\n")).map((line) => [hashLine(line), line]));
  return fromText(outline.map((hash) => lines.get(hash) ?? LOST_LINE).join("\n"));
}
