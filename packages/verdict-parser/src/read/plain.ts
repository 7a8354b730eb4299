/** Stands in for inline code and quotations, whose words are not the reviewer's own. */
const quoted = "Quoted";

const span = /(`{1,3})([^`]{1,300})\1|["“«]([^"“”«»]{1,300})["”»]|(?<!\w)['‘]([^'‘’]{1,300})['’](?!\w)/g;
/** Also a box that is not ticked. */
const struck = /^\s*[-*] \[ \].*|~~[^~]{1,300}~~|<(s|del|strike)>[^<]{0,300}<\/\1>/gi;
const decoration =
  /\p{Extended_Pictographic}|\p{Emoji_Modifier}|\ufe0f|[✓✗✘✕\u2500-\u25ff]|(?<!\w):[a-z_]{1,30}:(?!\w)/gu;

/** A line without its markdown, HTML, emoji, struck-out words, code and quotations. */
export function plain(line: string): string {
  const text = line
    .normalize("NFKC")
    .replace(struck, "")
    .replace(/\]\([^()\s]{0,200}\)/g, "]")
    .replace(/<(\w{0,20}(?:verdict|result|status|decision))>/gi, "$1: ")
    .replace(/<\/?(?!PASS|FAIL)[a-zA-Z][\w-]{0,30}(?: [^<>]{0,200})?>/g, "")
    .replace(decoration, " ")
    .replace(/^[\s>#]*(?:(?:[-*+•◦–]|\d{1,3}[.)])\s+(?:\[x\])?)?/i, "")
    .replace(/\*+|(?<![a-z\d])_+|(?<!_)_+(?![a-z\d_])|[[\]{}$\\]/gi, "")
    .replace(/\s+/g, " ")
    .replace(/^[ =#—–-]+|(?<![ =#-])[ =#-]+$/g, "");
  return text.replace(span, (whole, _ticks, code, double, single, offset: number) => {
    const inner: string = code ?? double ?? single;
    const isValue = /^[\w -]{1,20}$/.test(inner) && /[:=] ?$/.test(text.slice(Math.max(0, offset - 2), offset));
    return whole === text || isValue || /^(?:[A-Z_]+|verdict)$/.test(inner) ? inner : quoted;
  });
}

/** A key or column name as lower-case words: `finalVerdict` and `**Final_Verdict**` are both "final verdict". */
export const label = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();
