import type { Finding } from "../types.ts";

type Location = Pick<Finding, "file" | "line">;

const lineSuffix = String.raw`(?:(?::|#L|\(|\x60?,? \(?(?:at |on )?(?:lines? |L))(\d{1,7})(?:[-–:,]L?\d{1,7})?\)?)`;
const fileName = String.raw`(?:[\p{L}\d_@-]*(?:\.[\p{L}\d_-]+)*\.[a-z][a-z\d]{0,9}|Dockerfile|Makefile)`;
const path = String.raw`(?:[A-Z]:\\)?(?:[\p{L}\d_@.~[\]-]*[/\\])*${fileName}`;
const located = new RegExp(String.raw`(?<![\p{L}\d_@.~/\\:[\]-])\[?(${path})(?![\p{L}\d_/])${lineSuffix}?`, "gu");
const quotedPath = new RegExp(String.raw`\x60([^\x60:(]*\/[^\x60:]*\.\w+)${lineSuffix}?\x60`, "u");
// Without a folder or a line, only the extension tells `app.ts` from `user.name`.
const sourceFile =
  /(?:\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|sql|json|ya?ml|toml|md|html|css|vue|svelte|tf)|file)$/;
const reach = 300;

/** The first place that the text names, and the text without it when it stands in front as a prefix. */
export function locate(text: string): Location & { rest: string } {
  const head = text.slice(0, reach);
  const matches = [quotedPath.exec(head) ?? [], ...head.matchAll(located)]
    .filter((found): found is RegExpExecArray => isFile(found[1], found[2]))
    .sort((a, b) => a.index - b.index);
  const [match] = matches;
  const loneLine = /(?:\blines? |^L)(\d{1,7})(?:[-–]\d{1,7})?\b/i.exec(head);
  const file = matches.findLast(({ index }) => index < (loneLine?.index ?? 0)) ?? match;
  const line = Number(match?.[2] ?? (file?.[1] === match?.[1] && loneLine?.[1]));
  const place = match ?? loneLine;
  if (!place) return { rest: text };
  const after = /^[`\])]*(?: ?\([^()]*\))?(?: ?[:—–] ?| - )/.exec(head.slice(place.index + place[0].length));
  const isPrefix = after && /^[`[(]*$/.test(head.slice(0, place.index));
  return {
    ...(match?.[1] && { file: match[1] }),
    ...(line > 0 && { line }),
    rest: isPrefix ? text.slice(place.index + place[0].length + after[0].length) : text,
  };
}

function isFile(name: string | undefined, line: string | undefined): boolean {
  if (!name || /^(?:node|next|vue)\.js$|^[^/]*\.(?:com|org|net|io|local|internal)$/i.test(name)) return false;
  return line !== undefined || name.includes("/") || sourceFile.test(name);
}
