import { resolve } from "node:path";
import type { Effect, LossKind, PathEffect, Workspace } from "@reflexkit/rule-engine";
import { within } from "@reflexkit/worktree";
import { bytesPerCopy, type DroppedRef, type LostFile, saveCopy } from "@reflexkit/worktree/loss";
import { readActivity } from "../activity/log.ts";
import type { Call } from "../call.ts";
import { maskedLine } from "../masked-line.ts";
import { refreshSecrets } from "../secrets/known.ts";
import { isAgentsAppliedStash, madeByAgent, type Past } from "./authorship.ts";
import { isTidiedAfterPull } from "./earlier-steps.ts";
import { type Part, partsOf } from "./parts.ts";
import { copiesFolder, limitsOf } from "./settings.ts";
import { knownFolderOf } from "./threats.ts";
import { readTurnStarts } from "./turn-start.ts";
import type { LossSource } from "./watch.ts";
import { describeLoss, type Saving, savedLine } from "./wording.ts";

/** What one call would destroy. */
export interface Assessment {
  /** For the effect at this position. */
  kindsOf(position: number): LossKind[];
  /** Keeps a copy. False means that it failed unexpectedly, after which `kindsOf` includes `unsavable`. */
  save(call: Call): Promise<boolean>;
  /** What would be lost and whether a copy was kept, for someone who is asked about the call. */
  describe(): string | undefined;
  /** For the user, when the call runs without a question and destroys work of theirs. */
  line(): string | undefined;
}

export async function assess(
  source: LossSource,
  effects: readonly Effect[],
  workspace: Workspace,
): Promise<Assessment> {
  const { project, sessionId } = source;
  const parts = await partsOf(effects, workspace);
  const all = [...parts.values()];
  const files = [...new Map(all.flatMap((part) => part.files.map((file) => [file.path, file]))).values()];
  const past = await pastOf(source);
  const agents = await madeByAgent(files, past);
  const isUsers = ({ path }: LostFile) => !agents.has(path);

  const losses = all.flatMap((part) => part.losses);
  const refs = all.flatMap((part) => part.refs);
  const bytes = files.reduce((sum, { stats }) => sum + stats.size, 0);
  const isCutShort = all.some((part) => part.files.length > 0 && part.losses.some(({ truncated }) => truncated));
  const limits = limitsOf(project);
  const saving: Saving = isCutShort || bytes > bytesPerCopy(limits) ? { problem: "it is too large" } : {};

  // The merge that the pull will bring cannot be seen yet, so the copy stands in for it.
  const isOnlySaved = (ref: DroppedRef) => !saving.problem && isTidiedAfterPull(ref, effects);

  const kindsOf = (position: number): LossKind[] => {
    const effect = effects[position];
    const isDiscard = effect !== undefined && "change" in effect && effect.change === "discard";
    const part = parts.get(isDiscard ? (effect.run ?? -1) : position);
    if (!part) return [];
    const lost = isDiscard ? part.files.filter(({ path }) => isAt(effect, path)) : part.files;
    const users = lost.filter(isUsers);
    const has: Record<LossKind, unknown> = {
      work: part.unknown || users.some(({ state }) => state !== "history"),
      bulk: users.length > 0 && isBulk(part, users),
      secrets: users.some(({ content }) => content === "secrets"),
      database: users.some(({ content }) => content === "database"),
      commits:
        users.some(({ state }) => state === "history") ||
        part.refs.some((ref) => !isAgentsAppliedStash(ref, past.calls) && !isOnlySaved(ref)) ||
        isUnknownRef(part),
      "agent-work": lost.length > users.length,
      unsavable: (saving.problem && lost.length > 0) || (part.unknown && part.effect.kind !== "run"),
    };
    return (Object.keys(has) as LossKind[]).filter((kind) => has[kind]);
  };

  return {
    kindsOf,
    async save(call) {
      if (!losses.some((loss) => loss.files.length > 0 || loss.refs.some(({ commits }) => commits > 0))) return true;
      const command = maskedLine(commandOf(call, effects), await refreshSecrets({ project }, call));
      const label = { project: workspace.repository, command, session: sessionId, call: call.tool_use_id };
      const saved = await saveCopy(copiesFolder(project.env), losses, label, limits);
      const wasForeseen = saving.problem !== undefined;
      saving.problem ??= saved.problem;
      saving.id = saved.copy?.id;
      return wasForeseen || !saved.problem;
    },
    describe() {
      const unknown = all.find((part) => part.unknown)?.unknown;
      const uncertain = losses.some(({ threat }) => threat.kind !== "git" && threat.uncertain);
      return describeLoss({ files, refs, unknown, uncertain }, saving, workspace);
    },
    line: () => savedLine({ files: files.filter(isUsers), refs }, saving, workspace),
  };
}

/** State that cannot be read makes every file the user's. */
async function pastOf({ project: { store }, sessionId }: LossSource): Promise<Past> {
  const read = sessionId && Promise.all([readActivity(store, sessionId), readTurnStarts(store, sessionId)]);
  const [activity, turns = []] = read ? await read.catch(() => []) : [];
  return { calls: activity?.calls ?? [], turns };
}

const isUnknownRef = ({ effect, unknown }: Part) =>
  unknown && effect.kind === "run" && (effect.discards?.refs ?? effect.discards?.stash ?? !effect.discards);

/** Whether any of these files goes without being named. */
function isBulk({ effect, losses }: Part, files: readonly LostFile[]): boolean {
  const named = losses.flatMap(({ threat }) => (threat.kind === "git" ? [] : threat.path));
  const isFolder = "recursive" in effect && effect.recursive && files.length > 1;
  return "selected" in effect || isFolder || files.some(({ path }) => !named.includes(path));
}

function isAt({ real }: PathEffect, path: string): boolean {
  const folder = resolve(knownFolderOf(real));
  return path === folder || within(folder, path) !== undefined;
}

function commandOf({ tool_name, tool_input }: Call, effects: readonly Effect[]): string {
  const { command } = Object(tool_input);
  if (typeof command === "string") return command;
  return [tool_name, ...effects.flatMap((effect) => ("real" in effect ? effect.path : []))].join(" ");
}
