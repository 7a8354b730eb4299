import { tailOf } from "../transcript/tail.ts";
import type { Fields } from "../values.ts";

/** The last lines of the transcript that an input names. There are none if the host keeps no transcript. */
export const recentLines = ({ transcript_path: path }: Fields, bytes = 512 * 1024): string[] =>
  (typeof path === "string" && tailOf(path, bytes)) || [];
