import type { Block } from "../read/blocks.ts";
import type { Finding } from "../types.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { type Field, findingOf, jsonFields, jsonFindings, tableFindings } from "./fields.ts";
import { proseFindings } from "./prose.ts";

/** The findings from the most structured source that has any. A failed review with no list has its reason as one. */
export function collectFindings(blocks: Block[], vocabulary: Vocabulary, failed: boolean): Finding[] {
  const documents = blocks.flatMap((block) => (block.kind === "json" && block.value ? [block.value] : []));
  const statesFailure = ([name, text]: Field) =>
    vocabulary.leadingKey(name) && vocabulary.leadingWord(text)?.verdict === "FAIL";
  const sources = [
    () => documents.flatMap(jsonFindings),
    () => blocks.flatMap((block) => (block.kind === "table" ? tableFindings(block.rows) : [])),
    () =>
      documents
        .map((value) => jsonFields("", value))
        .filter((fields) => fields.some(statesFailure))
        .flatMap(findingOf),
    () => proseFindings(blocks, vocabulary, failed),
  ];
  for (const source of sources) {
    const findings = source();
    if (findings.length > 0) return findings;
  }
  return [];
}
