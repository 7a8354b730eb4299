export type { NoticeEntry, TextEntry, ToolEntry, TranscriptEntry } from "./parse.ts";
export { readTranscript, readTranscriptTail, readTranscriptWithNotices } from "./read.ts";
