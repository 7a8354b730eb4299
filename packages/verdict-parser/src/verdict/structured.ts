import { isObject, type Json } from "../read/json.ts";
import { label, plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Claim, RANK } from "./claim.ts";
import { readValue } from "./value.ts";

const WRAPPER = /^(?:review|code review|result|data|output|response|verdict|overall)$/;
const FREE_TEXT = /^(?:summary|review|recommendation|assessment|conclusion)$/;
const OF_A_REVIEW = /^(?:reasons?|summary|findings|issues|comments|notes|confidence)$/;
const OF_A_PROGRAM = /^(?:error|code|status code|exit code|name|test|check|job|tool)$/;

/** The verdicts at the top of a JSON value. */
export function jsonClaims(json: Json, vocabulary: Vocabulary, isWholeReply: boolean): Claim[] {
  if (Array.isArray(json)) return json.flatMap((item) => jsonClaims(item, vocabulary, false));
  if (!isObject(json)) return [];
  const entries = json.entries.map(([key, field]) => ({ key, name: label(key), field }));
  const isProgram = entries.some(({ name, field }) => OF_A_PROGRAM.test(name) && field !== "");
  // Any server answers `{"status": "ok"}`. It is a review when what stands beside it belongs to one.
  const isReview = isWholeReply && entries.some(({ name }) => OF_A_REVIEW.test(name));
  return entries.flatMap(({ key, name, field }): Claim | Claim[] => {
    if (isObject(field) && WRAPPER.test(name)) return jsonClaims(field, vocabulary, isWholeReply);
    if (typeof field !== "string") return [];
    const kind = vocabulary.keyKind(name);
    const claim = {
      rank: kind === "verdict" || isWholeReply ? RANK.firm : RANK.weak,
      evidence: `"${key}": "${field}"`,
    };
    const isFlag = /^(?:true|false)$/i.test(field) && !isProgram;
    const value = readValue(
      isFlag ? name.replace(/^is /, "") : plain(field.slice(0, 400)).replaceAll("_", " "),
      vocabulary,
      "key",
    );
    if (!value) return name === "verdict" ? { ...claim, says: "unknown" } : [];
    const { says, alone, everyday } = value;
    if (isFlag)
      return alone && says === "PASS" && !everyday ? { ...claim, says: /^t/i.test(field) ? says : "FAIL" } : [];
    const isStated = kind === "verdict" || (kind === "everyday" && !isProgram && (isReview || !everyday));
    return isStated && (alone || !FREE_TEXT.test(name)) ? { ...claim, says } : [];
  });
}

/** The verdicts of a table: a row such as `| Verdict | PASS |`, or the only row under such a key. */
export function tableClaims(rows: string[][], vocabulary: Vocabulary): Claim[] {
  const [header = [], only = []] = rows;
  const isOfChecks = header.some((name) => /^(?:check|test|suite|step|job|case|count|#)s?$/i.test(plain(name)));
  const keyed = rows.filter(([, , third = ""]) => !readValue(plain(third), vocabulary, "key"));
  const columns = rows.length === 2 && !isOfChecks ? header.map((key, column) => [key, only[column]]) : [];
  return [...keyed, ...columns].flatMap(([key = "", cell = ""]) => {
    const kind = vocabulary.keyKind(plain(key)) ?? "part";
    const value = kind !== "part" && readValue(plain(cell), vocabulary, "key");
    return value
      ? { says: value.says, rank: kind === "verdict" ? RANK.firm : RANK.weak, evidence: `${key}: ${cell}` }
      : [];
  });
}
