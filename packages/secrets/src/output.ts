import { findPrivateKeys } from "./formats/private-keys.ts";
import { findTokens, type Token } from "./formats/tokens.ts";
import type { KnownSecrets } from "./known/known-secrets.ts";
import { type Finding, maskSpans, type Secret } from "./span.ts";
import { fromBase64, isSample } from "./values.ts";

export interface MaskOptions {
  /** Values to mask wherever they stand. */
  known?: KnownSecrets | undefined;
}

export interface MaskedOutput {
  text: string;
  /** The secrets that were masked, in order, each once. */
  secrets: Secret[];
}

/**
 * The strict level, for text that an agent goes on working with. It masks only what is surely a secret: known values,
 * providers' tokens and private keys. Each becomes a placeholder with its name, such as `[masked:DB_PASSWORD]`.
 */
export function maskOutput(text: string, { known }: MaskOptions = {}): MaskedOutput {
  const findings: Finding[] = [
    ...(known?.find(text) ?? []),
    ...findTokens(text).filter(isUsable),
    ...findPrivateKeys(text, "labelled").map((span) => ({ span, secret: { name: "private-key" } })),
  ];
  const bySpan = new Map(findings.map(({ span, secret }) => [span, secret]));
  const secrets = new Map<string, Secret>();
  const masked = maskSpans(text, [...bySpan.keys()], (span) => {
    const secret = bySpan.get(span) as Secret;
    secrets.set(`${secret.name} ${secret.source}`, secret);
    return placeholderFor(secret);
  });
  return { text: masked, secrets: [...secrets.values()] };
}

/** One word to a shell, and safe inside quotes, JSON and a terminal, whatever a file calls its settings. */
export const placeholderFor = ({ name }: Secret): string =>
  `[masked:${name.replace(/[^\w.-]+/g, "_").slice(-80) || "secret"}]`;

/** Tests and documentation are full of tokens that open nothing. */
function isUsable({ secret, body }: Token): boolean {
  if (secret.name !== "jwt-token") return !isSample(body);
  const [, payload = "", signature = ""] = body.split(".");
  const claims = fromBase64(payload) ?? "";
  const expiry = Number(/"exp": ?(\d+)/.exec(claims)?.[1]) * 1000;
  // A token that the project's own server gave out during development has no issuer, and the agent needs it.
  const hasIssuer = /"iss": ?"(?![^"]*(?:localhost|127\.0\.0\.1|example|test|demo))/.test(claims);
  const isComplete = claims.length >= 80 && signature.length >= 40 && !isSample(signature);
  return hasIssuer && isComplete && !(expiry < Date.now());
}
