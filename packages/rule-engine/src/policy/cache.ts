/** A store of texts that outlives the process. It may forget, and it must when the code that fills it changes. */
export interface SettingsCache {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
}

interface TextFiles {
  read(path: string): Promise<string | undefined>;
  /** Makes the file's folders too. */
  write(path: string, text: string): Promise<void>;
}

/** A cache in a folder. An entry says what it was made from, so 256 files serve any number of projects. */
export function folderCache(files: TextFiles, folder: string, version: () => string | Promise<string>): SettingsCache {
  const pathOf = (key: string) => `${folder}/${key.slice(-2)}`;
  return {
    async get(key) {
      const [entry, heading] = [await files.read(pathOf(key)), `${await version()}\n`];
      return entry?.startsWith(heading) ? entry.slice(heading.length) : undefined;
    },
    set: async (key, value) => files.write(pathOf(key), `${await version()}\n${value}`),
  };
}
