import type { Verdict } from "../types.ts";
import { everydayWord, type Vocabulary } from "../vocabulary.ts";

export interface WordUse {
  says: Verdict | "hedged";
  /** Nothing but punctuation follows the word. */
  alone: boolean;
  capitals: boolean;
  everyday: boolean;
}

const delimiter = /^(?: ?[.,;!(—–…。、]| ?:(?!:)| -|-(?: |-)| ?[-=]>| ?[→|·•]| \/ )[ .!:—–-]*/;
const joinedReason =
  /^ (?:because|since|due to|owing to|with|overall|after|despite|but|though|although|from me|as (?:is|written|the|it)|for (?:now|this|the|me|merge)|on (?:the|this|security|correctness))\b/i;
const newSentence = /^ (?:[A-Z][a-z]|[IA] |the |this |no |there |[^\p{ASCII}])/u;
const mention =
  /^ (?:is|was|are|means?|would|will|should|could|can|cannot|requires?|needs?|or|and|vs|seems?|here|only|when|count|rate|lines?|cases?|verdicts?|status|appears?|indicates?|criteria)\b/i;

const condition =
  /^(?:but |only |and only ){0,2}(?:if(?! anything| you (?:want|like))|unless|assuming|provided|providing|as long as|so long as|once|subject to|pending|conditional|contingent|on (?:the )?condition|depending|after (?:you|fixing|addressing))\b/i;
const doubt =
  /^(?:but )?(?:probably|maybe|perhaps|possibly|likely|tentative(?:ly)?|provisional(?:ly)?|preliminary|I (?:think|guess|suppose)|(?:I['’]m |I am )?(?:not sure|unsure))(?=[).,?!]|$)/i;
const demand =
  /\b(?:but|except|however)\b[^.]{0,200}\b(?:must be fixed|must fix|before (?:you )?merg|needs? to be fixed|blocker)/i;
const retraction = /^(?:no[,.]? )?(?:wait|scratch that|actually,? no|just kidding|not really|not\W*$)/i;
const legend =
  /^(?:(?:if|when) (?:any|there|you|no|all|not|otherwise|(?:the )?(?:code|change|diff|patch) (?:has|is|contains))|otherwise|means|use (?:this|when|if))\b/i;
const toolOutput =
  /^(?:\d+(?:\/\d+|%)?(?:[,;|)]| tests?\b| (?:passed|failed|skipped)|$)|\d+ fail\w*:|Test[A-Z]|test_|\S+(?:[._](?:test|spec)\.\w+|::)\S*(?: \(.*)?$|(?:true|false|none|no)\W*$)/i;
const approval =
  /^(?:no(?:thing)? |looks? (?:good|fine|correct|right)|all good|the (?:change|code|fix|patch) (?:is|looks) (?:correct|fine|good|safe))/i;
const outage =
  /\b(?:I (?:can['’]?t|cannot|could ?n[o']t|am unable|was unable|need)|^(?:unable|could not|cannot) (?:to )?(?:read|open|access|connect|run|review)|sandbox (?:denied|blocked)|^(?:request |connection )?timed out|^rate limit(?:ed| exceeded)|usage limit|content policy)/i;

/**
 * Reads a verdict word at the start of the text, unless it is used as an ordinary word ("Pass the signal").
 * `announced` says that a key or markup sets it apart.
 */
export function readWord(text: string, vocabulary: Vocabulary, announced: boolean): WordUse | undefined {
  const found = vocabulary.leadingWord(text);
  if (!found) return undefined;
  const { word, verdict, rest } = found;
  const capitals = word === word.toUpperCase();
  const everyday = everydayWord.test(word);
  const use = { capitals, everyday, alone: /^[ .!)。]*$/.test(rest) };
  if (use.alone) return { ...use, says: verdict };
  if (isChoice(rest, verdict, vocabulary) || /^\.\w/.test(rest)) return undefined;

  const separator = delimiter.exec(rest)?.[0];
  const reason = rest.slice(separator?.length ?? 0).trimStart();
  if (/^ ?\(?\?/.test(rest)) return announced ? { ...use, says: "hedged" } : undefined;
  if (legend.test(reason) && (verdict === "FAIL" || !announced) && !/, \w+ \w+ \w/.test(reason)) return undefined;
  if (!separator && !announced && condition.test(reason)) return undefined;

  const runsOn =
    capitals && !everyday && (newSentence.test(rest) || (announced && rest[0] === " " && !mention.test(rest)));
  const joined =
    joinedReason.test(rest) &&
    (capitals || announced || /^ with (?:\w+ ){0,2}(?:nit|comment|note|suggestion)/i.test(rest));
  const conditional = condition.test(reason) && (verdict === "PASS" || !/^ ?[:.—–-]/.test(rest));
  if (!separator && !runsOn && !joined && !(announced && conditional)) return undefined;
  if (toolOutput.test(reason) && !/^\d+\/10/.test(reason)) return undefined;
  if (everyday && outage.test(reason)) return undefined;
  if (/^ok/i.test(word) && !announced && !approval.test(reason)) return undefined;

  const hedged =
    conditional || doubt.test(reason) || retraction.test(reason) || (verdict === "PASS" && demand.test(reason));
  return { ...use, says: hedged && verdict !== "UNCERTAIN" ? "hedged" : verdict };
}

/** "PASS or FAIL", "PASS/FAIL" and "PASS, FAIL or UNCERTAIN" offer a choice and make none. */
function isChoice(rest: string, verdict: Verdict, vocabulary: Vocabulary): boolean {
  const joint = /^(?: ?[/|,]+ ?(?:or )?| \(?(?:or|and|vs\.?) (?:maybe )?| ?(?:[-=]>|→|-) ?| )/i.exec(rest)?.[0];
  const other = joint && vocabulary.leadingWord(rest.slice(joint.length));
  return Boolean(
    other && other.verdict !== verdict && (/^(?:$|[.,:?)/|]| [/|(]| or )/.test(other.rest) || /or|\//.test(joint)),
  );
}
