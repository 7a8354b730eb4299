export { findSecrets } from "./context/find.ts";
export { maskSpans, type Span } from "./context/span.ts";
export { isSecretsFile } from "./files.ts";
export { maskSecrets } from "./mask.ts";
