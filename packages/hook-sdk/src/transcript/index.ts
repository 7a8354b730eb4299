export type { TextEntry, ToolEntry, TranscriptEntry } from "./parse.ts";
export { readTranscript, readTranscriptTail } from "./read.ts";
