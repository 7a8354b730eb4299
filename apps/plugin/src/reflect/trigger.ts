import { escapeRegex } from "@reflexkit/rule-engine";

const CODE = /(```|~~~)[\s\S]*?(?:\1|$)|`[^`\n]*`/g;
const EMPHASIS = /(?<![\w*])([*_]{1,3})(\p{L}+)\1(?![\w*])/gu;
const SLASH_COMMAND = /^\s*\/[\w:-]+(?:\s|$)/;

/** Joined to a name, a path, an address or a call, as in `src/reflect`, `Reflect.get` or `reflect-metadata`. */
const JOINED_BEFORE = /(?:[\p{sc=Latin}\p{N}_@#$/\\<="'“‘]|\S-|\w[.:(]|::)$/u;
const JOINED_AFTER = /^(?:[\p{sc=Latin}\p{N}_/\\(=[>"'”’]|[-.:]\w|::| ?=)/u;
const NEGATED = /(?:\b(?:not|never|no|without)|n['’]t)(?: need| have)?(?: to)? $/i;

const ending = (source: string) => new RegExp(`(?:${source})$`, "iu");
const ADVERBS = String.raw`(?:(?:and|then|now|please|also|just|first|afterwards?|after that|do|\w+ly),? +)*`;

/** What comes before the verb in each form that a request takes. */
const REQUESTS = {
  /** "Reflect.", "When done, reflect", "- reflect" */
  startsClause: ending(String.raw`(?:^|\n|[.!?;,—–] *|[:)-] +|[^\p{ASCII}\p{sc=Latin}]) *${ADVERBS}`),
  /** "Fix it and reflect" */
  nextStep: ending(String.raw`(?:\b(?:and|then|please|now)|&|->) +${ADVERBS}`),
  /** "Can you reflect?", "I want you to reflect", "Let's reflect" */
  addressed: ending(String.raw`\b(?:you(?:['’]\w+)?(?: \w+)?(?: to)?|let['’]?s|let us) ${ADVERBS}`),
  /** "Take a moment to reflect", "Remember to reflect" */
  reminded: ending(String.raw`\b(?:moment|minute|second|time|remember|forget|sure|pause|stop|back) to ${ADVERBS}`),
};

/** The verb of a request takes no object. It ends its clause, or goes on with a topic, a time or a manner. */
const ENDS_CLAUSE = /^(?:\)? *(?:$|\r?\n|[.!?;]|[^\p{ASCII}\p{sc=Latin}“‘])| - |,? (?:please|pls|thanks)\b)/u;
const TOPIC = /^(?: (?:back )?(?:on|upon|about|over|against|whether|if)| (?:what|how|why) (?:you|went)|:.*\byou)\b/i;
const TIME = /^,? (?:before|after(?:wards?)?|when|once|at the end|(?:and|then|so) [a-z]+)\b/;
const MANNER = /^ (?:(?:for )?a (?:bit|little|moment)|one (?:more|last) time|hard|twice|in (?:depth|detail)|using)\b/i;

/** With this topic, the verb can only mean thinking back, wherever it stands. */
const OWN_WORK = /^ (?:on|upon) (?:your|what (?:you|we|went)|th(?:e|is) work)\b/i;
/** "fix the bug reflect": a last word after a command that is complete without it. */
const AFTER_A_COMMAND = /(?:^|[\n.] *)(?!make|let|have|do)\w+ (?:it|(?:the|this|my) \w+) $/i;

const CONTEXT_LENGTH = 80;

/** Whether a person's prompt asks for a reflection, rather than merely containing the word. */
export function asksToReflect(prompt: string, word: string): boolean {
  if (SLASH_COMMAND.test(prompt)) return false;
  const prose = prompt.replace(CODE, "`code`").replace(EMPHASIS, "$2");
  for (const { index, 0: found } of prose.matchAll(new RegExp(`(?:self-)?${escapeRegex(word)}`, "giu"))) {
    const before = prose.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const after = prose.slice(index + found.length, index + found.length + CONTEXT_LENGTH);
    if (JOINED_BEFORE.test(before) || JOINED_AFTER.test(after) || NEGATED.test(before)) continue;
    // The grammar is that of the English verb. A word of the user's own choice has one sense only.
    if (word.toLowerCase() !== "reflect" || isRequest(before, found, after)) return true;
  }
  return false;
}

function isRequest(before: string, verb: string, after: string): boolean {
  const rest = after.replace(/^(?: +(?:[a-z]+ly|now|first|again|too)\b)+/i, "");
  if (OWN_WORK.test(rest)) return true;
  // A capital in the middle of a sentence makes it a name, as in "Derive Clone and Reflect".
  if (verb === "Reflect" && /\w,? +$/.test(before) && !/\b(?:then|please|now) $/i.test(before)) return false;
  if (after.trim() === "" && AFTER_A_COMMAND.test(before)) return true;
  const hasNoObject = [ENDS_CLAUSE, TOPIC, TIME, MANNER].some((form) => form.test(rest));
  // A line that is only wrapped starts no clause.
  const lead = /\b(?:to|the|of) *\r?\n *$/.test(before) ? "to " : before;
  return hasNoObject && Object.values(REQUESTS).some((form) => form.test(lead));
}
