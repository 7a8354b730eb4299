import { type Content, readContent } from "@reflexkit/worktree";
import type { Context } from "../context.ts";
import { Redactor } from "../redaction/redactor.ts";
import type { Dismissal, Finding } from "../results.ts";
import type { Change } from "../selection/change.ts";
import { listed, oneLine } from "../text.ts";
import { type Files, refreshed, stateOf, withDismissed } from "./ledger.ts";
import { findRenames } from "./renames.ts";
import { type Ledger, ledgerIn, type StoredDismissal, type StoredFinding } from "./state.ts";

/** The ledger, brought up to date with the files. */
export interface FindingStates {
  ledger: Ledger;
  /** The findings that are not closed, and those of them whose files are unchanged. */
  live: StoredFinding[];
  open: StoredFinding[];
}

/** A fresh look at the disk. A file whose change is on another branch is taken as it is there. */
export function currentFiles(changes: readonly Change[] = []): Files {
  const elsewhere = changes.filter(({ onOtherBranch }) => onOtherBranch);
  const contents = new Map<string, Content>(elsewhere.map(({ path, after }) => [path, after]));
  return (path) => {
    const content = contents.get(path) ?? readContent(path);
    contents.set(path, content);
    return content;
  };
}

export async function findingStates(context: Context, changes?: readonly Change[]): Promise<FindingStates> {
  const files = currentFiles(changes);
  const renames = await findRenames(context, await ledgerIn(context.shared).get(), files);
  for (const { renamedFrom, path } of changes ?? []) if (renamedFrom) renames.set(renamedFrom, path);
  const ledger = await ledgerIn(context.shared).update((current) => refreshed(current, files, renames));
  const live = ledger.findings.filter(({ closed }) => !closed);
  return { ledger, live, open: live.filter((finding) => stateOf(finding, files) === "open") };
}

export async function listFindings(context: Context): Promise<Finding[]> {
  const { live, open } = await findingStates(context);
  return live.map((finding) => toFinding(context, finding, open.includes(finding)));
}

export async function dismiss(context: Context, ids: readonly string[] | "all", reason?: string): Promise<Finding[]> {
  const chosen = (await listFindings(context)).filter(({ id }) => ids === "all" || ids.includes(id));
  const why = reason?.trim() ? oneLine((await Redactor.open(context)).mask(reason)) : undefined;
  const chosenIds = chosen.map(({ id }) => id);
  await ledgerIn(context.shared).update((ledger) => withDismissed(ledger, chosenIds, context.clock.now(), why));
  return chosen;
}

export const listDismissals = async (context: Context): Promise<Dismissal[]> =>
  (await ledgerIn(context.shared).get()).dismissed.map((dismissal) => toDismissal(context, dismissal));

export function toDismissal(context: Context, dismissal: StoredDismissal): Dismissal {
  const { id, file, line, problem, at } = toFinding(context, dismissal, false);
  return { id, file, line, problem, reason: dismissal.reason, at };
}

export function toFinding({ nameOf }: Context, finding: StoredFinding, isOpen: boolean): Finding {
  const { id, line, problem, fix, severity = "high", answer, at } = finding;
  const file = finding.file ?? listed(finding.anchors.map(({ path }) => nameOf(path)).sort(), 5);
  return { id, file, line, problem, fix, severity, status: isOpen ? "open" : "unverified", answer, at };
}
