import { join } from "node:path";
import { ABSENT, fromText, MAX_FILE_BYTES, within } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { Change, Omission, Selection } from "./change.ts";
import { gitLabels, ignoredBySetting } from "./ignored.ts";
import { foreignFolder, hasGeneratedHeader, isBulkData, isGeneratedName } from "./kinds.ts";
import { pairRenames } from "./renames.ts";

const WHY_NO_TEXT = {
  binary: "no longer text",
  large: `larger than ${MAX_FILE_BYTES / 1024 / 1024} MB`,
  unreadable: "cannot be read",
  unread: "too many changed files",
};

/** The one way from changed files to those that a reviewer may see. What is left out and matters is named. */
export async function selectChanges(context: Context, redactor: Redactor, all: Change[]): Promise<Selection> {
  const withheld = new Set(await redactor.withheldAmong(all.map(({ path }) => path)));
  // A withheld file that was changed or moved must still be known by what it contained.
  for (const { path, before } of all) if (withheld.has(path)) await redactor.remember(redactor.learn(path, before));
  const isIgnored = ignoredBySetting(context);
  const candidates = all.filter(({ root, path }) => !isIgnored(root, path) && !within(context.snapshots, path));
  const labels = await gitLabels(candidates.map(({ path }) => path));

  function judge(change: Change): "send" | "skip" | Omission {
    const { path, root, before, after } = change;
    const [name, label] = [within(root, path) ?? path, labels.get(path)];
    const { opaque } = after.version === ABSENT.version ? before : after;
    const named = (reason: string, where = path) => ({ path: where, reason, byDesign: true });
    if (label === "ignored" || label === "generated" || isGeneratedName(name)) return "skip";
    // One NUL makes a source file binary, which must not take it out of review unnoticed.
    if (opaque === "special" || (opaque === "binary" && !before.text)) return "skip";
    if (opaque === "installed") return named("installed packages");
    const foreign = foreignFolder(name, change);
    if (foreign) return named(foreign.kind, join(root, foreign.folder.slice(0, -1)));
    if (label === "vendored" && !change.byTool) return named("vendored code");
    if (withheld.has(path) || redactor.isCopy(after)) return named("withheld as secret");
    if (isBulkData(name, change)) return named("bulk data");
    if (opaque) return { path, reason: WHY_NO_TEXT[opaque] };
    return hasGeneratedHeader(change) ? "skip" : "send";
  }

  const changes: Change[] = [];
  const omissions = new Map<string, Omission>();
  for (const change of candidates) {
    const outcome = judge(change);
    if (outcome === "send") changes.push(change);
    else if (outcome !== "skip") omissions.set(outcome.path, outcome);
  }
  return { changes: pairRenames(changes), omissions: [...omissions.values()] };
}

/** Gives a file's masked text, for a reviewer that reads beyond the diff, or undefined if it may not be sent. */
export function fileReader(context: Context, redactor: Redactor) {
  const isIgnored = ignoredBySetting(context);
  return async (path: string, text: string): Promise<string | undefined> => {
    const [name, after] = [context.nameOf(path), fromText(text)];
    const isLeftOut =
      isIgnored(context.root, path) ||
      isGeneratedName(name) ||
      foreignFolder(name, { committed: after.version, after }) ||
      isBulkData(name, { before: ABSENT, after });
    return isLeftOut || (await redactor.withholds(path)) || redactor.isCopy(after) ? undefined : redactor.mask(text);
  };
}
