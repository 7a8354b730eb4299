import type { Host } from "../context.ts";
import type { Hooks } from "../hooks.ts";
import type { Engine } from "./engine.ts";
import { modFiles } from "./files.ts";
import { createHandOver, type HandOver } from "./hand-over.ts";
import { type ReadAhead, readAhead } from "./read-ahead.ts";
import { sentinelPid } from "./sentinel.ts";
import { publish } from "./variable.ts";

/** The host only lets a mod read variables that its source spells out, so the build writes this function. */
export type ReadVariables = () => Promise<Record<string, string | undefined>>;

/** What the adapter keeps for as long as the mod is loaded. */
export interface Session {
  hooks: Hooks;
  files: ReadAhead;
  handOver: HandOver;
  readVariables: ReadVariables;
  /** Facts that hold for a turn, by agent. Asking for them at every call would double the adapter's cost. */
  turns: Map<string | undefined, Promise<Turn>>;
  /** Calls that the host refused on its own, so that the model never read the hooks' answer. */
  unanswered: Set<string>;
}

interface Turn {
  env: Host["env"];
  fields: Record<string, string | undefined>;
}

export async function openSession($: Engine, hooks: Hooks, readVariables: ReadVariables): Promise<Session> {
  // Clears what an earlier load left. If no answer can be handed over, judging here would only judge twice.
  await publish($, "");
  const files = readAhead(modFiles($));
  const { CLAUDE_PID: pid = "", CLAUDE_PLUGIN_DATA: folder = "" } = await $.process.hookEnv();
  const handOver = createHandOver({ pid, folder, files, publish: (value) => publish($, value), sentinel: sentinelPid });
  return { hooks, files, handOver, readVariables, turns: new Map(), unanswered: new Set() };
}

export const handles = (hooks: Hooks | undefined, event: string): boolean =>
  hooks?.routes.some((route) => route.event === event && route.lane === "wait") ?? false;

/** The fields that every hook input has, with the variables of a command hook. */
export async function describeNow($: Engine, session: Session, agentId: string | undefined) {
  const turn = session.turns.get(agentId) ?? readTurn($, session, agentId);
  session.turns.set(agentId, turn);
  turn.catch(() => session.turns.delete(agentId));
  const [{ env, fields }, cwd, mode] = await Promise.all([
    turn,
    $.session.cwd(),
    $.state.get({ plugin: "engine", key: "mode" }),
  ]);
  return { env, common: { ...fields, cwd, permission_mode: mode.value } };
}

async function readTurn($: Engine, { readVariables }: Session, agentId: string | undefined): Promise<Turn> {
  const [named, hookEnv, id, info, agents] = await Promise.all([
    readVariables(),
    $.process.hookEnv(),
    $.session.id(),
    $.session.info(),
    agentId === undefined ? [] : $.agent.list(),
  ]);
  return {
    env: { ...named, ...hookEnv },
    fields: {
      session_id: id,
      transcript_path: info.transcriptPath,
      prompt_id: info.promptId,
      agent_id: agentId,
      agent_type: agents.find((agent) => agent.id === agentId)?.type ?? info.agentType,
    },
  };
}

/** Whether the model wrote these two calls in one message. */
export async function inOneMessage($: Engine, agentId: string | undefined, ids: string[]): Promise<boolean> {
  const messages = await $.session.messages({ as: "api", agentId });
  if (!Array.isArray(messages)) return false;
  return messages.some(
    ({ content }) => Array.isArray(content) && ids.every((id) => content.some((block) => block.id === id)),
  );
}
