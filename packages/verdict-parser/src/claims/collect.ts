import { type Block, isProse } from "../read/blocks.ts";
import { plain } from "../read/plain.ts";
import type { Vocabulary } from "../vocabulary.ts";
import type { Claim } from "./claim.ts";
import { lineClaims } from "./lines.ts";
import { ownIntroduction } from "./phrases.ts";
import { type Place, placesOf } from "./place.ts";
import { readStatements } from "./statement.ts";
import { jsonClaims, tableClaims } from "./structured.ts";

/** Every claim in the reply that is the reviewer's own. */
export function collectClaims(blocks: Block[], vocabulary: Vocabulary): Claim[] {
  const places = placesOf(blocks, vocabulary);
  let hasVerdict = false;
  return places.flatMap((place, index) => {
    const claims = place.reported ? [] : claimsAt(place, index);
    hasVerdict ||= claims.some(({ weight }) => weight === "firm");
    return claims;
  });

  function claimsAt({ block, before, introduced, announced, shown }: Place, index: number): Claim[] {
    switch (block.kind) {
      case "line":
        return lineClaims(places, index, vocabulary);
      case "table":
        return tableClaims(block.rows, vocabulary);
      case "json": {
        if (!block.value) return [{ says: "cut-off", weight: index === 0 ? "firm" : "soft", evidence: "" }];
        const isExhibit = hasVerdict && introduced && !announced && !/\bjson\b|verdict/i.test(before);
        return isExhibit || shown ? [] : jsonClaims(block.value, vocabulary, places.length === 1);
      }
      case "code": {
        // A fence counts only where the verdict is due: after its key, or opening the reply with one.
        const [line = ""] = isProse(block) ? block.text.split("\n", 1) : [];
        return readStatements(plain(line), vocabulary, "none")
          .filter(({ form }) => announced || ownIntroduction.test(before) || (index === 0 && form === "key"))
          .map(({ says }) => ({ says, weight: "soft", evidence: line }));
      }
    }
  }
}
