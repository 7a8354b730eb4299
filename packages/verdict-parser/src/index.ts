export { parseVerdict } from "./parse-verdict.ts";
export type { Finding, ParsedVerdict, ParseOptions, Severity, UncertainReason, Verdict, Words } from "./types.ts";
export { defaultWords } from "./vocabulary.ts";
