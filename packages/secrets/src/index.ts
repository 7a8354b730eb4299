export { findSecrets, maskSecrets } from "./mask.ts";
export { maskSpans } from "./span.ts";
export * from "./strict.ts";
