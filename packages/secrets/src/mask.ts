import { findAssigned } from "./context/assigned.ts";
import { findCredentials } from "./context/credentials.ts";
import { findTableCells } from "./context/tables.ts";
import { findUnlistedTokens } from "./context/unlisted-tokens.ts";
import { findWalletKeys } from "./context/wallets.ts";
import { findSecretManifests } from "./context/yaml.ts";
import { findPrivateKeys } from "./formats/private-keys.ts";
import { findTokens } from "./formats/tokens.ts";
import type { MaskOptions } from "./output.ts";
import { maskSpans, type Span } from "./span.ts";

const MAX_PASSES = 4;
/** How many characters may lie between a name and its value. */
const REACH = 200;

const byContext = [findUnlistedTokens, findCredentials, findAssigned, findSecretManifests, findTableCells];

/**
 * The broad level, for text that leaves the machine or is stored. It replaces known values, tokens, private keys,
 * passwords and literals assigned to secret-like names with `[masked]`. The text keeps its lines, so line numbers and
 * diffs stay right.
 */
export function maskSecrets(text: string, options: MaskOptions = {}): string {
  let masked = text;
  let spans = findSecrets(text, options);
  for (let pass = 0; pass < MAX_PASSES && spans.length > 0; pass++) {
    const next = maskSpans(masked, spans);
    if (next === masked) break;
    masked = next;
    // Masking one secret can uncover the start of another that was glued to it.
    spans = findNear(masked, /\[masked\]/g, (lines) => findSecrets(lines, options));
  }
  return masked;
}

/** The places that `maskSecrets` masks. They may overlap. */
export function findSecrets(text: string, { known }: MaskOptions = {}): Span[] {
  return [
    ...[...(known?.find(text) ?? []), ...findTokens(text)].map(({ span }) => span),
    ...findWalletKeys(text),
    ...findPrivateKeys(text, "any"),
    ...findByContext(text),
    // A file or command inside a JSON string is read with its lines restored too. The length stays, and so do the spans.
    ...findNear(text, /\\[nt]/g, (lines) =>
      findByContext(lines.replaceAll("\\r\\n", "  \r\n").replaceAll("\\n", "\r\n").replaceAll("\\t", "  ")),
    ),
  ];
}

const findByContext = (text: string): Span[] => byContext.flatMap((find) => find(text));

/** Searches only the whole lines that are within reach of a mark, so that a second look costs little. */
function findNear(text: string, mark: RegExp, find: (lines: string) => Span[]): Span[] {
  const parts: Span[] = [];
  for (const { index } of text.matchAll(mark)) {
    const last = parts.at(-1);
    if (last && Math.min(index + REACH, text.length) <= last[1]) continue;
    const end = text.indexOf("\n", index + REACH) + 1 || text.length;
    if (last && index - REACH <= last[1]) last[1] = end;
    else parts.push([index > REACH ? text.lastIndexOf("\n", index - REACH) + 1 : 0, end]);
  }
  return parts.flatMap(([from, to]) =>
    find(text.slice(from, to)).map(([start, end]): Span => [from + start, from + end]),
  );
}
