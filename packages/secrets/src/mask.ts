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

const byContext = [findUnlistedTokens, findCredentials, findAssigned, findSecretManifests, findTableCells];

/**
 * The broad level, for text that leaves the machine or is stored. It replaces known values, tokens, private keys,
 * passwords and literals assigned to secret-like names with `[masked]`. The text keeps its lines, so line numbers and
 * diffs stay right.
 */
export function maskSecrets(text: string, options: MaskOptions = {}): string {
  let masked = text;
  // Masking one secret can uncover the start of another that was glued to it.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = maskSpans(masked, findSecrets(masked, options));
    if (next === masked) break;
    masked = next;
  }
  return masked;
}

/** The places that `maskSecrets` masks. They may overlap. */
export function findSecrets(text: string, { known }: MaskOptions = {}): Span[] {
  // A file or command inside a JSON string is read with its lines restored too. The length stays, and so do the spans.
  const unfolded = text.replaceAll("\\r\\n", "  \r\n").replaceAll("\\n", "\r\n").replaceAll("\\t", "  ");
  return [
    ...[...(known?.find(text) ?? []), ...findTokens(text)].map(({ span }) => span),
    ...findWalletKeys(text),
    ...findPrivateKeys(text, "any"),
    ...byContext.flatMap((find) => find(text)),
    ...(unfolded === text ? [] : byContext.flatMap((find) => find(unfolded))),
  ];
}
