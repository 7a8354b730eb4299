import { findAssigned } from "./assigned.ts";
import { findCredentials } from "./credentials.ts";
import { findPrivateKeys } from "./private-keys.ts";
import type { Span } from "./span.ts";
import { findTokens } from "./tokens.ts";
import { findSecretManifests } from "./yaml.ts";

export const findSecrets = (text: string): Span[] =>
  [findTokens, findPrivateKeys, findCredentials, findAssigned, findSecretManifests].flatMap((find) => find(text));
