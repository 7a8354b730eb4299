import { dirname, resolve } from "node:path";
import { ABSENT, fromText, MAX_FILE_BYTES, readContent } from "../content/content.ts";
import { Screen } from "../content/screen.ts";
import type { SessionContext } from "../context.ts";
import { locate } from "../git/locate.ts";
import { realPath, within } from "../paths.ts";
import { type Edit, mutate } from "../state.ts";

const MAX_EDITS = 2000;

export interface ToolEdit {
  path: string;
  /** The text before the edit, or null for a new file. Outside git, the whole file is reviewed without it. */
  before?: string | null;
}

export async function noteEdit(context: SessionContext, toolEdit: ToolEdit): Promise<void> {
  const named = resolve(context.project, toolEdit.path);
  const path = realPath(named);
  const checkout = locate(dirname(path));
  // Another project may have opted out, and its rules are not known here.
  const inProject = within(context.root, path) || (checkout && checkout.main === locate(context.root)?.main);
  if (!inProject) {
    const foreign = { path, after: "", foreign: true };
    if (checkout) await context.turn.update((turn) => ({ ...turn, edits: extended(turn.edits, foreign) }));
    return;
  }

  const screen = await Screen.open(context);
  const after = readContent(path);
  const given = toolEdit.before;
  const before =
    given === null ? ABSENT : given === undefined || given.length > MAX_FILE_BYTES ? undefined : fromText(given);
  if (await screen.withholds(path)) await screen.remember(screen.learn(path, after));
  else if (await screen.withholds(named)) await screen.remember(screen.learn(named, after));
  else for (const content of before ? [before, after] : [after]) context.snapshots.save(content, screen.clean);

  const edit: Edit = { path, root: checkout?.root, before: before?.version, after: after.version };
  const at = context.clock.now();
  await mutate(context.turn, (turn) => {
    turn.activeAt = at;
    turn.edits = extended(turn.edits, edit);
    if (turn.ended) turn.leftover = extended(turn.leftover, edit);
  });
  await context.edits.append({ ...edit, session: context.session, at });
  await context.pace.update((pace) => ({ ...pace, edits: pace.edits + 1, editedAt: at }));
  await context.snapshots.prune();
}

/** Keeps one entry a file, from its first version to its last. */
function extended(edits: Edit[], edit: Edit): Edit[] {
  const first = edits.find(({ path }) => path === edit.path) ?? edit;
  return [...edits.filter((other) => other !== first), { ...edit, before: first.before }].slice(-MAX_EDITS);
}
