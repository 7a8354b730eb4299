import type { Files } from "../context.ts";

export interface ReadAhead extends Files {
  /** Runs one judgement, with the `stat`s that it will probably want already under way. */
  during<T>(likely: string | undefined, judgement: () => Promise<T>): Promise<T>;
}

/**
 * Each round trip to the host costs about as much as the rest of a judgement. So the paths that the last two
 * judgements both looked at, such as a settings file, are asked for at once. No answer outlives its tool call.
 */
export function readAhead(files: Files): ReadAhead {
  let [before, last] = [new Set<string>(), new Set<string>()];
  let early = new Map<string, ReturnType<Files["stat"]>>();
  const changing = (change: Promise<void>) => {
    early.clear();
    return change;
  };

  return {
    ...files,
    write: (path, text) => changing(files.write(path, text)),
    rename: (from, to) => changing(files.rename(from, to)),
    remove: (path) => changing(files.remove(path)),
    stat(path) {
      const answer = early.get(path) ?? files.stat(path);
      early.delete(path);
      last.add(path);
      return answer;
    },
    during(likely, judgement) {
      const paths = [...last].filter((path) => before.has(path));
      // Handlers that look at no file are spared the trip.
      if (likely !== undefined && last.size > 0) paths.push(likely);
      const started = new Map([...new Set(paths)].map((path) => [path, files.stat(path)]));
      for (const answer of started.values()) answer.catch(() => {});
      [before, last, early] = [last, new Set(), started];
      return judgement().finally(() => started.clear());
    },
  };
}
