// The strict level alone, for programs that must stay small.
export { isSecretsFile, secretsFileAt } from "./files/match.ts";
export { SECRETS_FILES, type SecretsFile } from "./files/table.ts";
export { type Environment, KnownSecrets } from "./known/known-secrets.ts";
export { parseEnvFile, type Setting } from "./known/settings.ts";
export { type Files, type Places, SecretsWatcher } from "./known/watch.ts";
export { type MaskedOutput, type MaskOptions, maskOutput, placeholderFor } from "./output.ts";
export type { Finding, Secret, Span } from "./span.ts";
