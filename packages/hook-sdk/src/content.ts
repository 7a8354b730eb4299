import { isObject } from "./values.ts";

/** A message's content, which is a string or a list of blocks, as blocks. */
export const toBlocks = (content: unknown): Record<string, unknown>[] =>
  typeof content === "string"
    ? [{ type: "text", text: content }]
    : Array.isArray(content)
      ? content.filter(isObject)
      : [];

/** The text in a message's content, that of tool results included. */
export const toText = (content: unknown): string =>
  toBlocks(content)
    .map((block) => (block.type === "tool_result" ? toText(block.content) : block.text))
    .filter((text) => typeof text === "string")
    .join("\n");
