import { findSecrets } from "./context/find.ts";
import { maskSpans } from "./context/span.ts";

const maxPasses = 4;

/**
 * Replaces tokens, private keys, passwords and literals assigned to secret-like names with `[masked]`.
 * The text keeps its lines, so line numbers and diffs stay right.
 */
export function maskSecrets(text: string): string {
  let masked = text;
  // Masking one secret can uncover the start of another that was glued to it.
  for (let pass = 0; pass < maxPasses; pass++) {
    const next = maskSpans(masked, findSecrets(masked));
    if (next === masked) break;
    masked = next;
  }
  return masked;
}
