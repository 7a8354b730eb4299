export { appendRule } from "./authoring/append.ts";
export { checkPolicy } from "./authoring/check.ts";
export { draftPolicy } from "./authoring/draft.ts";
export { type ExampleResult, tryExamples } from "./authoring/examples.ts";
export { packs } from "./packs/index.ts";
