import { dirname, resolve } from "node:path";
import { ABSENT, findCheckout, fromText, MAX_FILE_BYTES, readContent, realPath } from "@reflexkit/worktree";
import type { SessionContext } from "../context.ts";
import { pruneCopies, saveCopy } from "../redaction/copies.ts";
import { Redactor } from "../redaction/redactor.ts";
import { editsIn, paceIn, turnIn } from "./state.ts";
import { edited } from "./turn.ts";

export interface ToolEdit {
  path: string;
  /** The text before the edit, or null for a new file. */
  before?: string | null;
  /** The text that the edit wrote. Without it the file is read, which may have changed again by then. */
  after?: string;
  /** The call's id in `activityOf`. With it, what the user types in the same file is told from the agent's edits. */
  id?: string;
}

export async function noteEdit(context: SessionContext, given: ToolEdit): Promise<void> {
  const { session, shared, own, clock } = context;
  const named = resolve(context.project, given.path);
  const path = realPath(named);
  const edit = { session, path, root: findCheckout(dirname(path))?.root, call: given.id, at: Date.now() };
  // Another project may have opted out, and its rules are not known here.
  if (!context.contains(path)) return editsIn(shared).append({ ...edit, after: "" });

  const onDisk = readContent(path);
  const [before, after = onDisk] = [given.before, given.after].map(contentOf);
  const redactor = await Redactor.open(context);
  const [withheld] = await redactor.withheldAmong([path, named]);
  if (withheld) await redactor.remember(redactor.learn(withheld, after));
  else for (const content of before ? [before, after] : [after]) saveCopy(context, redactor, content);

  // Edit tools keep a file's format, and may report its text with other line endings than it has.
  await editsIn(shared).append({ ...edit, before: before?.version, format: onDisk.format, after: after.version });
  await turnIn(own).update((turn) => edited(turn, clock.now(), Date.now()));
  await paceIn(own).update((pace) => ({ ...pace, edits: pace.edits + 1, editedAt: clock.now() }));
  await pruneCopies(context);
}

const contentOf = (text: string | null | undefined) =>
  text === null ? ABSENT : text === undefined || text.length > MAX_FILE_BYTES ? undefined : fromText(text);
