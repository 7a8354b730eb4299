import type { Block } from "../read/blocks.ts";
import type { Finding } from "../types.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { findingOf, jsonFields, jsonFindings, tableFindings } from "./fields.ts";
import { proseFindings } from "./prose.ts";

/** The findings from the most structured source that has any. A failed review with no list has its reason as one. */
export function collectFindings(blocks: Block[], vocabulary: Vocabulary, failed: boolean): Finding[] {
  const documents = blocks.flatMap((block) => (block.kind === "json" && block.value ? [block.value] : []));
  const sources = [
    () => documents.flatMap(jsonFindings),
    () => blocks.flatMap((block) => (block.kind === "table" ? tableFindings(block.rows) : [])),
    () => (failed ? documents.flatMap((value) => (hasVerdictKey(value) ? findingOf(jsonFields("", value)) : [])) : []),
    () => proseFindings(blocks, vocabulary, failed),
  ];
  for (const source of sources) {
    const findings = source();
    if (findings.length > 0) return findings;
  }
  return [];

  function hasVerdictKey(value: (typeof documents)[number]): boolean {
    return jsonFields("", value).some(
      ([name, text]) => vocabulary.leadingKey(name) && vocabulary.leadingWord(text)?.verdict === "FAIL",
    );
  }
}
