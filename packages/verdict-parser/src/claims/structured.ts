import { isObject, type Json } from "../read/json.ts";
import { label, plain } from "../read/plain.ts";
import { everydayKey, type Vocabulary } from "../vocabulary.ts";
import type { Claim } from "./claim.ts";
import { isLoneKey, readValue } from "./statement.ts";

const wrapper = /^(?:review|code review|result|data|output|response|verdict|overall)$/;
const freeText = /^(?:summary|review|recommendation|assessment|conclusion)$/;
const reviewField = /^(?:reasons?|summary|findings|issues|comments|notes|confidence)$/;
const checkColumn =
  /^(?:checks?|tests?|suite|step|job|category|area|aspect|criteri(?:on|a)|item|case|input|scenario|count)$/;

/** The verdicts at the top of a JSON reply. `isWholeReply` lends weight to the likes of `"status": "ok"`. */
export function jsonClaims(value: Json, vocabulary: Vocabulary, isWholeReply: boolean): Claim[] {
  if (Array.isArray(value)) return value.flatMap((item) => jsonClaims(item, vocabulary, false));
  if (!isObject(value)) return [];
  const entries = value.entries.map(([key, field]) => ({ key, name: label(key), field }));
  const isEnvelope = entries.some(
    ({ name, field }) => /^(?:error|code|status code|exit code|name|test|check|job|tool)$/.test(name) && field !== "",
  );
  // Any server answers `{"status": "ok"}`. It is a review when all that stands beside it belongs to one.
  const isReview =
    isWholeReply && entries.length > 1 && entries.filter(({ name }) => !reviewField.test(name)).length <= 1;
  return entries.flatMap(({ key, name, field }): Claim[] => {
    if (typeof field !== "string")
      return isObject(field) && wrapper.test(name) ? jsonClaims(field, vocabulary, isWholeReply) : [];
    const evidence = `"${key}": "${field}"`;
    const flag = /^(?:true|false)$/i.test(field) && vocabulary.leadingWord(name.replace(/^is /, ""));
    if (flag && !flag.rest && flag.verdict === "PASS" && name !== "ok" && !isEnvelope) {
      return [
        {
          says: /^t/i.test(field) ? "PASS" : "FAIL",
          weight: isWholeReply ? "firm" : "soft",
          evidence: `"${key}": ${field}`,
        },
      ];
    }
    const use = isLoneKey(name, vocabulary) && readValue(plain(field).replaceAll("_", " "), vocabulary);
    if (!use || (freeText.test(name) && !use.alone)) return [];
    if (!everydayKey.test(name)) return [{ says: use.says, weight: "firm", evidence }];
    if (isEnvelope || (use.everyday && !isReview)) return [];
    return [{ says: use.says, weight: isWholeReply && !use.everyday ? "firm" : "soft", evidence }];
  });
}

/** The verdicts of a table: a row such as `| Verdict | PASS |`, or a column under such a key. */
export function tableClaims(rows: string[][], vocabulary: Vocabulary): Claim[] {
  const cells = rows.map((row) => row.map(plain));
  const claimAt = (row: number, column: number, weight: Claim["weight"]): Claim[] => {
    const use = readValue(cells[row]?.[column] ?? "", vocabulary);
    return use ? [{ says: use.says, weight, evidence: `| ${rows[row]?.join(" | ")} |` }] : [];
  };
  const keyedRows = cells.flatMap(([key = "", , third = ""], row) =>
    isLoneKey(key, vocabulary) && !readValue(third, vocabulary)
      ? claimAt(row, 1, everydayKey.test(key) ? "soft" : "firm")
      : [],
  );
  if (keyedRows.length > 0) return keyedRows;

  const [header = [], ...body] = cells;
  const column = header.findIndex((name) => isLoneKey(name, vocabulary));
  if (column < 0 || header.some((name) => checkColumn.test(label(name)))) return [];
  const isExplicit = !everydayKey.test(header[column] ?? "");
  if (body.length === 1) return claimAt(1, column, isExplicit ? "firm" : "soft");
  const claims = body.flatMap((_, row) => claimAt(row + 1, column, "soft"));
  return isExplicit && claims.length === body.length ? claims : [];
}
