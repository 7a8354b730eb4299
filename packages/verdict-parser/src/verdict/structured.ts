import { isObject, type Json } from "../read/json.ts";
import { type Entry, isListed, textOf } from "../read/outline.ts";
import { label, plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Claim, firmIf, RANK } from "./claim.ts";
import { readValue } from "./value.ts";

const WRAPPER = /^(?:review|code review|result|data|output|response|verdict|overall)$/;
const FREE_TEXT = /^(?:summary|review|recommendation|assessment|conclusion)$/;
const OF_A_PROGRAM = /^(?:error|code|status code|exit code|name|test|check|job|tool)$/;

export function jsonClaims(json: Json, vocabulary: Vocabulary): Claim[] {
  if (!isObject(json)) return Array.isArray(json) ? json.flatMap((item) => jsonClaims(item, vocabulary)) : [];
  const entries = json.entries.map(([key, field]) => ({ key, name: label(key), field }));
  const isProgram = entries.some(({ name, field }) => OF_A_PROGRAM.test(name) && field !== "");
  return entries.flatMap(({ key, name, field }): Claim | Claim[] => {
    if (isObject(field) && WRAPPER.test(name)) return jsonClaims(field, vocabulary);
    if (typeof field !== "string") return [];
    const kind = vocabulary.keyKind(name);
    const claim = { rank: firmIf(kind === "verdict"), prominent: true, evidence: `"${key}": "${field}"` };
    const isFlag = /^(?:true|false)$/i.test(field) && !isProgram;
    const value = readValue(isFlag ? name.replace(/^is /, "") : plain(field.slice(0, 400)), vocabulary, "key");
    if (!value) return name === "verdict" ? { ...claim, says: "unknown" } : [];
    const { says, alone, everyday } = value;
    if (isFlag)
      return alone && says === "PASS" && !everyday ? { ...claim, says: /^t/i.test(field) ? says : "FAIL" } : [];
    const isStated = kind === "verdict" || (kind === "everyday" && !isProgram && !everyday);
    return isStated && (alone || !FREE_TEXT.test(name)) ? { ...claim, says } : [];
  });
}

/** The verdicts of a table: a row such as `| Verdict | PASS |`, or the only row under such a key. */
export function tableClaims(rows: string[][], vocabulary: Vocabulary): Claim[] {
  const [header = [], only = []] = rows;
  const keyed = rows.filter(([, , third = ""]) => !vocabulary.leadingWord(plain(third)));
  const columns = rows.length === 2 ? header.map((key, at) => (/verdict/i.test(key) ? [key, only[at]] : [])) : [];
  return [...keyed, ...columns].flatMap(([key = "", cell = ""]) => {
    const kind = vocabulary.keyKind(plain(key)) ?? "part";
    const says = kind !== "part" && readValue(plain(cell), vocabulary, "key")?.says;
    return says ? { says, rank: firmIf(kind === "verdict"), evidence: `${key}: ${cell}` } : [];
  });
}

/** A list or table of aspects in the place of a verdict. It fails if one of them does, and passes only if all do. */
export function aspectClaim(first: Entry, entries: Entry[], vocabulary: Vocabulary): Claim | undefined {
  const rows = first.kind === "table" ? first.rows.slice(1).map((row) => row.join(": ")) : [];
  for (let at = first.index; isListed(entries[at]); at++) rows.push(textOf(entries[at] as Entry));
  const aspects = rows.flatMap((evidence) => {
    const [key = "", cell = ""] = plain(evidence.replace(/✅\W*$/u, "PASS")).split(/: (.*)/);
    const isCount = /^0\b/.test(cell) || /^minor$/i.test(key);
    return isCount ? [] : { evidence, says: readValue(cell, vocabulary, "key")?.says ?? "unknown" };
  });
  const aspect = aspects.find(({ says }) => says === "FAIL") ?? aspects[0];
  const isDecided =
    aspect?.says === "FAIL" || (aspects.every(({ says }) => says === "PASS") && /quality|spec/i.test(rows.join()));
  return aspect && aspects.length > 1 && isDecided ? { ...aspect, rank: RANK.weak, prominent: true } : undefined;
}
