import { ANY, CLASS, CLASS_END, DEEP, FILTER, noted, ONE, SOME, STAR, UNKNOWN } from "./placeholders.ts";

const WHOLE_CLASS = `${CLASS}[^${CLASS}${CLASS_END}]*${CLASS_END}`;
const TOKENS = new RegExp(`${WHOLE_CLASS}|.`, "gsu");
/** Twice the longest name of a file. */
const MAX_PATTERN = 512;
const WILDCARDS = new RegExp(`(?:${WHOLE_CLASS}|[${UNKNOWN}-${DEEP}])+`, "g");
const EVERY_NAME = new RegExp(`^(?:\\./)?[${STAR}${ANY}]/?$`, "gm");
const EVERY_FOUND = new RegExp(`(${DEEP}(?:${noted(FILTER, "\\d+")})?)/${ANY}$`, "gm");

/** Encodes the wildcards of a pattern that a program matches itself, as in `find -name '*.log'`. */
export function encodeWildcards(pattern: string, star = ANY, unescapes = true): string {
  return pattern.replace(/\\(.)|\[([^[\]/]+)\]|\*+|\?/g, (found, escaped?: string, members?: string) => {
    if (members) return CLASS + members + CLASS_END;
    if (escaped) return unescapes ? escaped : found;
    return found === "?" ? ONE : star;
  });
}

/** The files below `folder` that a search's glob selects. */
export function selectedBy(folder: string, glob: string, deep = DEEP): string {
  const names = glob.split("/").filter((name) => name !== "**" && name !== "" && name !== ".");
  return `${folder}/${deep}/${encodeWildcards(names.join("/")) || ANY}`;
}

/** A glob for the names that a regex matches, if it is no more than a name with anchors. */
export function globFor(regex: string): string {
  const name = regex.replace(/^\^|\$$|\\/g, "");
  if (!/^[\w.-]{2,}$/.test(name)) return UNKNOWN;
  return `${regex.startsWith("^") ? "" : "*"}${name}${regex.endsWith("$") ? "" : "*"}`;
}

/** A pattern with each wildcard taken as unknown text. */
export const blurred = (pattern: string): string => pattern.replace(WILDCARDS, UNKNOWN);

/** What a filter leaves of a list of every name in a folder: some of them. */
export const narrowed = (list: string): string =>
  list.replace(EVERY_NAME, `./${SOME}`).replace(EVERY_FOUND, `$1/${SOME}`);

/** Tests names against a pattern. It only ever returns to the last star, so no pattern can stall it. */
export function nameMatcher(pattern: string, caseSensitive: boolean): (name: string) => boolean {
  if (pattern.length > MAX_PATTERN) return () => false;
  const fold = (text: string) => (caseSensitive ? text : text.toLowerCase());
  const tokens = fold(pattern).match(TOKENS) ?? [];
  const isStar = (index: number) => tokens[index] === STAR || tokens[index] === ANY;
  const seesHidden = pattern.startsWith(".") || pattern.startsWith(ANY);

  return (name) => {
    if (name.startsWith(".") && !seesHidden) return false;
    const characters = [...fold(name)];
    let [token, star, resume] = [0, -1, 0];
    for (let at = 0; at < characters.length; ) {
      if (isStar(token)) [star, resume] = [token++, at];
      else if (accepts(tokens[token], characters[at] ?? "")) [token, at] = [token + 1, at + 1];
      else if (star >= 0) [token, at] = [star + 1, ++resume];
      else return false;
    }
    while (isStar(token)) token++;
    return token === tokens.length;
  };
}

function accepts(token: string | undefined, character: string): boolean {
  if (!token?.startsWith(CLASS)) return token === character || token === ONE;
  if (token.includes("[:")) return true;
  const negated = token[1] === "!" || token[1] === "^";
  const members = token.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return negated !== members.some((range) => range.charAt(0) <= character && character <= range.slice(-1));
}
