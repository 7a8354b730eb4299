import type { Files } from "../files.ts";
import { fileProblem } from "../settings/problem.ts";
import { noSettings, type Origin, type Sections, type Settings } from "../settings/settings.ts";
import { hash } from "../text.ts";
import type { SettingsCache } from "./cache.ts";

const MAX_MEGABYTES = 4;
/** Two writes this close can leave the same size and time, so a file as young as this is read again. */
const CLOCK_GRAIN_MS = 2000;
const CACHE_FORMAT = 1;

interface Tools {
  readonly files: Files;
  readonly sections?: (() => Sections | Promise<Sections>) | undefined;
  readonly cache?: SettingsCache | undefined;
}

/** Makes a function that gives one file's settings: the same object while it is unchanged, none while it is absent. */
export function watchSettings(origin: Origin, tools: Tools): () => Promise<(Origin & Settings) | undefined> {
  let last: { stamp: string | undefined; text: string; settings: Promise<Origin & Settings> } | undefined;
  let failed: (Origin & Settings) | undefined;
  const off = (cause: string, remedy: string) => {
    if (failed?.problems[0]?.cause !== cause)
      failed = { ...origin, ...noSettings(fileProblem(origin.file, cause, remedy)) };
    return failed;
  };

  return async () => {
    try {
      const stat = await tools.files.stat(origin.file);
      if (!stat) return undefined;
      if (stat.kind !== "file") return off("It is not a file.", "Replace it with one.");
      if (stat.size > MAX_MEGABYTES * 2 ** 20) return off(`It is larger than ${MAX_MEGABYTES} MB.`, "Shorten it.");
      const stamp = `${stat.size} ${stat.mtimeMs} ${stat.realPath}`;
      if (last?.stamp === stamp) return await last.settings;

      const isSettled = Math.abs(Date.now() - stat.mtimeMs) > CLOCK_GRAIN_MS;
      const text = await tools.files.read(origin.file);
      if (text === undefined) return undefined;
      const settings = last?.text === text ? last.settings : settingsOf(text, origin, tools);
      last = { stamp: isSettled ? stamp : undefined, text, settings };
      return await settings;
    } catch (error) {
      last = undefined;
      const reason = error instanceof Error ? error.message : String(error);
      return off(`It cannot be read (${reason}).`, "Check its permissions and what it holds.");
    }
  };
}

async function settingsOf(text: string, origin: Origin, { sections, cache }: Tools): Promise<Origin & Settings> {
  const key = hash(JSON.stringify(origin));
  // The entry starts with all that it was made from, so a stale or foreign one cannot be taken for this file's.
  const heading = `${CACHE_FORMAT} ${JSON.stringify(origin)} ${text.length}\n${text}`;
  try {
    const entry = await cache?.get(key);
    const cached: Settings | undefined = entry?.startsWith(heading)
      ? JSON.parse(entry.slice(heading.length))
      : undefined;
    // No entry can turn off a built-in rule that the file itself does not name.
    if (cached?.disable.every((name) => text.toLowerCase().includes(`"${name}"`))) return { ...cached, ...origin };
  } catch {
    // A damaged entry is a miss.
  }
  const { readSettings } = await import("../settings/read-settings.ts");
  const settings = readSettings(text, origin, await sections?.());
  await cache?.set(key, heading + JSON.stringify(settings)).catch(() => undefined);
  return { ...origin, ...settings };
}
