import { type Block, isProse } from "../read/blocks.ts";
import { heading, listMarker, plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import type { Claim } from "./claim.ts";
import { isLoneKey, readStatements, type Statement } from "./statement.ts";
import { jsonClaims, tableClaims } from "./structured.ts";

const openingLines = 5;

const reportsOthers =
  /\b(?:print(?:s|ed)|outputs?|logs?|logged|said|says|wrote|reads|shows|showed|returns?|returned|responds?|reports|reported|contains?|emits?|gave|gives|claims?|previous|prior|earlier|last (?:round|review|time)|example|format|template|fixture|schema|instructions?|asked|(?:reply|respond|answer) with|one of|either|options|would (?:be|look|say))\b/i;
const ownIntroduction =
  /^here(?: is|['’]s) (?:my|the) (?:\w+ )?(?:review|verdict|result|assessment)|\bmy (?:final |new )?verdict(?: is)?:$/i;
const checkName =
  /^(?:(?:unit )?tests?(?: results?| run| suite)?|lint(?:er|ing)?|build|ci|types?(?: ?check)?|style|security|performance|formatting|docs|readability|checks?|checklist|before|after):?$/i;
const disowned =
  /^(?:that|this|the above|the line above)(?: (?:line|text))?(?: is|['’]s| was| comes?| came) (?:not my|what |from |(?:only |just )?(?:the|a|an|my) (?:\w+ ){0,2}(?:output|log|comment|example|template|(?:earlier|previous|old) ))|^ok \S+ [\d.]+s|^exit status \d/i;
const stillWorking =
  /^(?:let me|I['’]ll|I will|I need|I (?:can['’]t|cannot|could ?n[o']t) (?:review|see|read|open|access)|please (?:send|share|provide|paste)|error:)/i;

/** Every claim in the reply, weighed by its form and its place. */
export function collectClaims(blocks: Block[], vocabulary: Vocabulary): Claim[] {
  const texts = blocks.map((block) => (block.kind === "line" ? plain(block.text) : ""));
  const visible = blocks.flatMap((block, index) =>
    block.kind !== "line" || texts[index] ? [{ block, text: texts[index] ?? "" }] : [],
  );
  let isReported = false;
  let hasVerdict = false;
  return visible.flatMap(({ block, text }, index) => {
    const [previous, next] = [visible[index - 1], visible[index + 1]];
    const before = previous?.text ?? "";
    const announced = isLoneKey(before, vocabulary);
    const introduced = before.endsWith(":") || (previous?.block.kind === "line" && heading.test(previous.block.text));
    // What an introduction reports runs to the end of its paragraph, code block or quotation.
    const goesOn =
      isReported &&
      !block.spaced &&
      previous?.block.kind === "line" &&
      (isQuote(block) || !isQuote(previous.block)) &&
      !/^(?:my|final|new|current) /i.test(text);
    const reports = before.endsWith(":")
      ? reportsOthers.test(lastSentence(before))
      : /^(?:previous|prior|earlier|example|test output)/i.test(before);
    isReported = goesOn || (introduced && !announced && reports && !ownIntroduction.test(before));
    if (
      isReported ||
      (disowned.test(next?.text ?? "") &&
        (!text || isQuote(block) || /^(?:ok|exit) |output|log\b/.test(next?.text ?? "")))
    )
      return [];

    const claims = read();
    hasVerdict ||= claims.some(({ weight }) => weight === "firm");
    return claims;

    function read(): Claim[] {
      if (block.kind === "table") return tableClaims(block.rows, vocabulary);
      if (block.kind === "json") {
        if (!block.value) return [{ says: "cut-off", weight: index === 0 ? "firm" : "soft", evidence: "" }];
        const isExhibit = hasVerdict && introduced && !announced && !/\bjson\b|verdict/i.test(before);
        return isExhibit ? [] : jsonClaims(block.value, vocabulary, visible.length === 1);
      }
      if (block.kind === "code") {
        const [line = ""] = block.text.split("\n", 1);
        const counts = (statement: Statement) =>
          announced || ownIntroduction.test(before) || (index === 0 && statement.form === "key");
        const statements = isProse(block) ? readStatements(plain(line), vocabulary, false).filter(counts) : [];
        return statements.map(({ says }) => ({ says, weight: "soft", evidence: line }));
      }
      const marked = /^[^\w]{0,12}(?:<\w+>)?[A-Z]{2,}(?:\]|\*\*|__|<\/)/.test(block.text);
      const statements = readStatements(
        announced ? `${before.replace(/(?: is)? ?:?$/, "")}: ${text}` : text,
        vocabulary,
        marked,
      );
      const place: Place = {
        first: index === 0 || (index === 1 && introduced),
        opening: index < openingLines + Number(announced),
        last: !next,
        closing: index >= visible.length - 3 && block.spaced,
        listed: listMarker.test(block.text),
        inList: [previous, next].some(
          (near) =>
            near?.block.kind === "line" &&
            listMarker.test(near.block.text) &&
            readStatements(near.text, vocabulary, true).length > 0,
        ),
        underCheck: checkName.test(before),
        quoted: isQuote(block) || (index > 0 && /^(?: {4}|\t)/.test(block.text)),
        unfinished: stillWorking.test(next?.text ?? ""),
      };
      if (announced && statements.length === 0) statements.push(...readStatements(text, vocabulary, marked));
      return statements.flatMap((statement) => {
        const weight = weigh(statement, place);
        return weight ? [{ says: statement.says, weight, evidence: block.text.trim() }] : [];
      });
    }
  });
}

interface Place {
  first: boolean;
  opening: boolean;
  last: boolean;
  closing: boolean;
  listed: boolean;
  inList: boolean;
  underCheck: boolean;
  quoted: boolean;
  unfinished: boolean;
}

function weigh({ form, alone, capitals, everyday, says }: Statement, place: Place): Claim["weight"] | undefined {
  if (everyday && form !== "key" && place.unfinished) return undefined;
  if (place.underCheck && form !== "key") return undefined;
  if (form === "key") return place.quoted ? "soft" : "firm";
  if (!place.opening && !place.last && !place.closing) return undefined;
  if (form === "everyday-key")
    return place.quoted || !place.opening || says === "UNCERTAIN" || (everyday && !capitals) ? "soft" : "firm";
  if (place.listed && (place.inList || !(place.first || (alone && capitals))))
    return capitals && place.opening ? "item" : undefined;
  if (place.quoted) return place.first || (capitals && alone) ? "soft" : undefined;
  if (place.first) return everyday && says === "PASS" ? "soft" : "firm";
  if (!capitals) return (alone || place.last) && !everyday ? (alone && place.opening ? "firm" : "soft") : undefined;
  return everyday && says === "PASS" ? "soft" : place.opening || alone ? "firm" : "soft";
}

const isQuote = (block: Block): boolean => block.kind === "line" && /^\s*>/.test(block.text);

const lastSentence = (text: string): string => text.slice(text.lastIndexOf(". ") + 1);
