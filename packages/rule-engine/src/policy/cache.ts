import type { Files } from "../files.ts";

/** A store of texts that outlives the process. It may forget, and it must when the code that fills it changes. */
export interface SettingsCache {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
}

/** A cache in a folder, with one file for each settings file. */
export function folderCache(
  files: Required<Files>,
  folder: string,
  version: () => string | Promise<string>,
): SettingsCache {
  return {
    async get(key) {
      const [entry, current] = await Promise.all([files.read(`${folder}/${key}`), version()]);
      return entry?.startsWith(`${current}\n`) ? entry.slice(current.length + 1) : undefined;
    },
    set: async (key, value) => files.write(`${folder}/${key}`, `${await version()}\n${value}`),
  };
}
