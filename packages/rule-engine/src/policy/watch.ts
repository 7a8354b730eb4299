import type { Files } from "../files.ts";
import { fileProblem, type Problem } from "../settings/problem.ts";
import { type Loaded, noSettings, type Origin, type Sections, type Settings } from "../settings/settings.ts";
import { hash } from "../text.ts";
import type { SettingsCache } from "./cache.ts";

const MAX_MEGABYTES = 4;
/** Two writes this close can leave the same size and time, so a file as young as this is read again. */
const CLOCK_GRAIN_MS = 2000;
const CACHE_FORMAT = 2;

interface Tools {
  readonly files: Files;
  readonly sections?: (() => Sections | Promise<Sections>) | undefined;
  readonly cache?: SettingsCache | undefined;
}

/** A text that loaded, and what it gave. */
interface Good {
  readonly text: string;
  readonly settings: Settings;
}

/**
 * Makes a function that gives one file's settings: the same object while it is unchanged, none while it is absent.
 * While the file cannot be loaded, its last good settings stay in force.
 */
export function watchSettings(origin: Origin, { files, sections, cache }: Tools): () => Promise<Loaded | undefined> {
  const key = hash(JSON.stringify([CACHE_FORMAT, origin]));
  let last: { stamp: string | undefined; content: string; settings: Promise<Loaded> } | undefined;
  let good: Good | undefined;

  const readCache = async (): Promise<Good | undefined> => JSON.parse((await cache?.get(key)) ?? "null");
  const fault = (cause: string, remedy: string) => fileProblem(origin.file, cause, remedy);

  async function load(content: string | Problem): Promise<Settings> {
    const cached = await readCache().catch(() => undefined);
    const kept = good?.settings ?? cached?.settings;
    const broken = (problem: Problem): Settings =>
      kept ? { ...kept, problems: [{ ...problem, off: "changes" }] } : noSettings(problem);
    if (typeof content !== "string") return broken(content);
    if (content.trim() === "")
      return kept ? broken(fault("It is empty.", "Save it again, or write {} in it.")) : noSettings();

    if (cached?.text === content && namesAllThatItWeakens(cached)) good = cached;
    else {
      const { readSettings } = await import("../settings/read-settings.ts");
      const settings = readSettings(content, origin, await sections?.());
      const fatal = settings.problems.find(({ off }) => off === "file");
      if (fatal) return broken(fatal);
      good = { text: content, settings };
      await cache?.set(key, JSON.stringify(good)).catch(() => undefined);
    }
    return good.settings;
  }

  /** Nothing when the file is absent. The content is left out when the stamp shows it to be what it was. */
  async function look(): Promise<{ stamp?: string; content?: string | Problem } | undefined> {
    const stat = await files.stat(origin.file);
    if (!stat) return undefined;
    if (stat.kind !== "file") return { content: fault("It is not a file.", "Replace it with one.") };
    if (stat.size > MAX_MEGABYTES * 2 ** 20)
      return { content: fault(`It is larger than ${MAX_MEGABYTES} MB.`, "Shorten it.") };
    const stamp = `${stat.size} ${stat.mtimeMs} ${stat.realPath}`;
    if (last?.stamp === stamp) return { stamp };
    const isSettled = Math.abs(Date.now() - stat.mtimeMs) > CLOCK_GRAIN_MS;
    const content = await files.read(origin.file);
    return content === undefined ? undefined : { content, ...(isSettled && { stamp }) };
  }

  const unreadable = (error: unknown) =>
    fault(`It cannot be read (${Object(error).message ?? error}).`, "Check its permissions and its content.");

  return async () => {
    const found = await look().catch((error) => ({ stamp: undefined, content: unreadable(error) }));
    if (!found) return undefined;
    if (found.content === undefined) return last?.settings;
    const content = typeof found.content === "string" ? found.content : `\0${found.content.cause}`;
    const settings =
      last?.content === content
        ? last.settings
        : load(found.content)
            .catch((error) => load(unreadable(error)))
            .then((loaded) => ({ ...loaded, ...origin }));
    last = { stamp: found.stamp, content, settings };
    return settings;
  };
}

/** A cache entry cannot weaken a built-in rule that the file itself does not name. */
function namesAllThatItWeakens({ text, settings }: Good): boolean {
  return [...settings.disable, ...Object.keys(settings.except)].every((name) =>
    text.toLowerCase().includes(`"${name}"`),
  );
}
