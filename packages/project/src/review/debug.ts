import { printable } from "@reflexkit/guard";
import type { Project } from "../project.ts";

/** Writes a diagnostic to stderr when CODEX_REFLECTOR_DEBUG asks for it. Pass no code and no prompt. */
export function debug(env: Project["env"], line: string): void {
  if (/^(?:1|true)$/i.test(env.CODEX_REFLECTOR_DEBUG ?? "")) console.error(`reflex review: ${printable(line)}`);
}
