const CODE = /(```|~~~)[\s\S]*?(?:\1|$)|`[^`\n]*`/g;
const EMPHASIS = /(?<!\S)_(\p{L}+)_(?!\w)/gu;
const SLASH_COMMAND = /^\s*\/[\w:-]+(?:\s|$)/;

/** Joined to a name, a path, an address or a call, as in `src/reflect`, `Reflect.get` or `reflect-metadata`. */
const JOINED_BEFORE = /(?:[\p{sc=Latin}\p{N}_@#$/\\<=]|(?<!\bself|\s|^)-|--|\w[.:]|::)$/iu;
const JOINED_AFTER = /^(?:[\p{sc=Latin}\p{N}_/\\(=[>]|[-.:]\w|::|['’]s\b| ?=|: (?:true|false)\b)/iu;
const QUOTE = /["'“”‘’]/;

const NEGATED = /(?:\bnot|n['’]?t|\bnever|\bno|\bwithout|\bskip|\b(?:no need|not|n['’]t (?:need|have)) to)\s+$/i;
const NAMED =
  /\b(?:the|import|package|module|from|use|uses|using|named|called|word|avoid|replace|rename|remove|panic:|(?!let)\w+['’]s)\s+$/i;
const AFTER_A_SUBJECT =
  /\b(?:to|should|must|will|would|can|could|may|might|does|do|they|which|\w+[^\Wsi]s\s+that|changes)\s+(?:\w+ly\s+)?$/i;
const CAUSED =
  /\b(?:make|makes|making|have)\s+(?:it|them|(?:the|this|that|these|those|my|our)(?:\s+(?!and\b|then\b)\w+){1,2})\s+$/i;
const ADDRESSED =
  /(?:\b(?:you|we)\s+(?:\w+\s+){1,2}|\b(?:moment|time|minute|second|remember|sure|forget|pause|stop|back|try)\s+to\s+|\bplease\s+do\s+)(?:\w+ly\s+)?$/i;
const ON_THE_WORK = /^\s+(?:on|upon|about)\s+(?:your|what|how|why|whether|th(?:e|is) work)\b/i;

/** Words that can follow "reflect" without being its object. */
const NOT_AN_OBJECT = new Set(
  `on upon about over and or but then so before after afterwards afterward when once while whether if at in for with as
  to because until again first last now next too also here hard harder well back please pls plz thanks thank ok okay
  twice i you did do does is are was were can could make check against through using via like since by from without
  unless regarding`.split(/\s+/),
);
const LOOKS_LIKE_AN_OBJECT = /^\s+(?:[`"'“‘$\d]|\p{sc=Latin})/u;
const HOW_MUCH_OR_WHAT = /^\s+(?:a (?:bit|little|moment|lot)|one (?:more|last) time|(?:what|how|why) (?:you|went))\b/i;

const CONTEXT_LENGTH = 60;

/** Whether a person's prompt asks for a reflection, rather than merely holding the word. */
export function asksToReflect(prompt: string, word: string): boolean {
  if (SLASH_COMMAND.test(prompt)) return false;
  const prose = prompt.replace(CODE, "`code`").replace(EMPHASIS, "$1");
  const literal = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
  for (const { index, 0: found } of prose.matchAll(literal)) {
    const before = prose.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const after = prose.slice(index + found.length, index + found.length + CONTEXT_LENGTH);
    if (!standsAlone(before, after) || NEGATED.test(before)) continue;
    // The grammar below is that of the English verb; a word of the user's own choice has one sense only.
    if (found.toLowerCase() !== "reflect" || meansThinkBack(before, after)) return true;
  }
  return false;
}

function standsAlone(before: string, after: string): boolean {
  const quoted = QUOTE.test(before.at(-1) ?? "") && QUOTE.test(after[0] ?? "");
  return !quoted && !JOINED_BEFORE.test(before) && !JOINED_AFTER.test(after);
}

function meansThinkBack(before: string, after: string): boolean {
  const lineBefore = before.slice(before.lastIndexOf("\n") + 1);
  if (NAMED.test(lineBefore)) return false;
  if (CAUSED.test(lineBefore) && /^\s+(?:in|on|across)\b/i.test(after)) return ON_THE_WORK.test(after);
  if (AFTER_A_SUBJECT.test(lineBefore) && !ADDRESSED.test(lineBefore)) return ON_THE_WORK.test(after);
  return !takesAnObject(after.split("\n", 1)[0] ?? "");
}

function takesAnObject(after: string): boolean {
  const rest = after.replace(/^(?:\s+[a-z]+ly\b)+/i, "");
  if (!LOOKS_LIKE_AN_OBJECT.test(rest) || HOW_MUCH_OR_WHAT.test(rest)) return false;
  return !NOT_AN_OBJECT.has(/^\s+([a-z]+)/i.exec(rest)?.[1]?.toLowerCase() ?? "");
}
