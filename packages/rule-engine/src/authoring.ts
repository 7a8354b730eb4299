export { appendRule } from "./authoring/append.ts";
export { checkPolicy } from "./authoring/check.ts";
export { draftPolicy } from "./authoring/draft.ts";
export { type ExampleResult, tryExamples } from "./authoring/examples.ts";
export { type NearMiss, nearMisses } from "./authoring/near-misses.ts";
export { RecordedSession } from "./authoring/session.ts";
export { packs } from "./packs/index.ts";
