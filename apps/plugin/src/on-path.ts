import { appendFile } from "node:fs/promises";
import type { Surroundings } from "@reflexkit/guard";

/** The host puts a plugin's `bin` on the PATH of Claude's Bash, but not when that path has a shell metacharacter. */
export async function putCommandOnPath({ env }: Surroundings): Promise<void> {
  const { CLAUDE_PLUGIN_ROOT: root = "", CLAUDE_ENV_FILE: file } = env;
  if (!file || /^[\w/.@-]*$/.test(root) || root.includes(":")) return;
  await appendFile(file, `\nexport PATH="$PATH":'${root.replaceAll("'", "'\\''")}/bin'\n`);
}
