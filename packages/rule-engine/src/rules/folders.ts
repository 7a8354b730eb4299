import type { PathEffect } from "../effects/effect.ts";
import { selects } from "../effects/selection.ts";
import { ancestors } from "../paths/path.ts";
import type { FactReader } from "./facts.ts";
import { type Conditions, listOf } from "./rule.ts";
import { type Occasion, pathSubjects, type Subject } from "./subjects.ts";

export const looksAtOldText = ({ removed, contains, any }: Conditions): boolean =>
  Boolean(removed ?? contains) || listOf(any).some(looksAtOldText);

/** Each file that goes with a deleted folder, or that `find -delete` selects, as if it were deleted by name. */
export async function filesDeleted({ effects, workspace }: Occasion, facts: FactReader, base: string) {
  const subjects: Subject[] = [];
  for (const effect of effects) {
    if (effect.kind !== "delete" || !effect.recursive) continue;
    // `git clean` leaves the tracked files, and a move leaves them all.
    const cause = effects[effect.run ?? -1];
    if (effect.change !== "remove" && !(cause?.kind === "run" && cause.operands[0] === "rm")) continue;
    const [folder = ""] = effect.real.split(/\/[^/]*…/);
    const isFolder = effect.certainty === "under" || effect.contents || effect.existing?.kind === "dir";
    for (const path of (isFolder && (await facts.get("filesIn", folder))) || []) {
      if (effect.glob && !ancestors(path).some((name) => selects(effect, name, name !== path))) continue;
      const file: PathEffect = { ...effect, path, real: path, certainty: "exact", recursive: false };
      for (const subject of pathSubjects(file, workspace, base)) subjects.push({ ...subject, effect });
    }
  }
  return subjects;
}
