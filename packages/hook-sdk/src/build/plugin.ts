import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describeError } from "../values.ts";

/** The fields of plugin.json that a mod takes from its main plugin. */
export interface Plugin {
  name: string;
  version?: string;
  author?: unknown;
  license?: string;
}

/** Gives nothing if the folder has no plugin.json with a name. */
export async function readPlugin(root: string): Promise<Plugin | undefined> {
  const path = join(root, ".claude-plugin/plugin.json");
  try {
    const plugin = JSON.parse((await readFile(path, "utf8")).trim());
    return typeof plugin?.name === "string" ? plugin : undefined;
  } catch (cause) {
    if (Object(cause).code === "ENOENT") return undefined;
    throw new Error(`${path} cannot be read: ${describeError(cause)}`, { cause });
  }
}
