import { shortPath, type UndoSettings } from "@reflexkit/guard";
import type { Policy } from "@reflexkit/rule-engine";
import type { Sections } from "./schema.ts";

/** The copies of all projects share one folder, so no project's file has a say in them. */
export const undoSettings = ({ sources }: Policy<Sections>): UndoSettings | undefined =>
  sources.find(({ scope }) => scope === "user")?.sections.undo;

export const misplacedUndo = ({ sources, workspace }: Policy<Sections>): string[] =>
  sources
    .filter(({ scope, sections }) => scope === "project" && sections.undo)
    .map(({ file }) => [file, workspace.userFile].map((path) => shortPath(path, workspace)))
    .map(([file, userFile]) => `${file}: "undo" has no effect in a project's file. Move it to ${userFile}.`);
