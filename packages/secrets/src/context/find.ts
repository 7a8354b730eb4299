import { findAssigned } from "./assigned.ts";
import { findCredentials } from "./credentials.ts";
import { findPrivateKeys } from "./private-keys.ts";
import type { Span } from "./span.ts";
import { findTableCells } from "./tables.ts";
import { findTokens } from "./tokens.ts";
import { findSecretManifests } from "./yaml.ts";

const byContext = [findCredentials, findAssigned, findSecretManifests, findTableCells];

export function findSecrets(text: string): Span[] {
  // A file or command inside a JSON string is read with its lines restored too. The length stays, and so do the spans.
  const unfolded = text.replaceAll("\\r\\n", "  \r\n").replaceAll("\\n", "\r\n").replaceAll("\\t", "  ");
  return [
    ...[findTokens, findPrivateKeys, ...byContext].flatMap((find) => find(text)),
    ...(unfolded === text ? [] : byContext.flatMap((find) => find(unfolded))),
  ];
}
