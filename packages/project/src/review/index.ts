export { filesOfCalls } from "./calls.ts";
export { debug } from "./debug.ts";
export { openGate } from "./gate.ts";
export { askReviewer } from "./reviewer.ts";
export { withBaseSettings } from "./reviewer-base.ts";
export { EDIT_TOOLS, editOf, MCP_EDIT_TOOL, THINKING_TOOL, textIn } from "./tools.ts";
export { conversationIn, editsIn, lastPromptIn } from "./transcript.ts";
