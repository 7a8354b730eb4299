import { createOpener } from "@reflexkit/guard";
import { settingsCache } from "./settings/cache.ts";
import { mergeSettings } from "./settings/merge.ts";
import { misplacedLimits } from "./settings/review.ts";
import { misplacedUndo, undoSettings } from "./settings/undo.ts";

/** What every feature starts from: the rules and settings in force now, and the place for state. */
export type Project = Awaited<ReturnType<typeof openProject>>;

export const openProject = createOpener({
  loader: (place) => ({
    sections: async () => (await import("./settings/schema.ts")).sections,
    cache: settingsCache(place),
  }),
  extend: ({ policy, env, problems }) => {
    /** Keys that only the user's own file may set, found in a project's. */
    const misplaced = [...misplacedLimits(policy), ...misplacedUndo(policy)];
    const settings = mergeSettings(policy, env);
    return { settings, undo: undoSettings(policy), misplaced, problems: [...problems, ...misplaced] };
  },
});
