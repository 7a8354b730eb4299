/** The time in which one of the agent's calls could write. */
export interface Activity {
  /** The call's id. */
  id: string;
  agent?: string;
  /** Milliseconds since the epoch. */
  start: number;
  /** Missing while the call may still be running. */
  end?: number;
  /** The call went on after its result, as a background shell does. */
  background?: true;
  /** It runs a program, which may write other files than `paths`. */
  anywhere: boolean;
  /** The real paths that the call names as written or deleted. */
  paths: string[];
  /** When each of those had last been modified before the call, or null if it did not exist. */
  before: Record<string, number | null>;
}

export interface SessionActivity {
  /** Oldest first. */
  calls: Activity[];
  /** When the guard first heard of the session, and when the user last gave a prompt. */
  sessionStart?: number;
  turnStart?: number;
}

export type ActivityEvent = { at: number } & (
  | ({ kind: "start" } & Pick<Activity, "id" | "agent" | "anywhere" | "before">)
  | { kind: "end"; id: string; agent?: string }
  | { kind: "background"; id: string; agent?: string; task: string }
  | { kind: "prompt" }
  /** The main agent has stopped. `tasks` lists what still runs in the background, where the host says. */
  | { kind: "idle"; tasks?: string[] }
);

/** Pairs the events of a session. A refused or interrupted call reports no end, so what follows it stands in. */
export function toWindows(events: readonly ActivityEvent[]): SessionActivity {
  const session: SessionActivity = { calls: [] };
  const unreported = new Map<string, Activity>();
  const foreground = new Map<string | undefined, Activity>();
  const tasks = new Map<string, Activity>();
  const closeForeground = (agent: string | undefined, at: number) => {
    const call = foreground.get(agent);
    if (call && !call.background) call.end ??= at;
    foreground.delete(agent);
  };

  for (const event of events.toSorted((a, b) => a.at - b.at)) {
    session.sessionStart ??= event.at;
    if (event.kind === "start") {
      const { kind, at, ...fields } = event;
      const call = { ...fields, start: at, paths: Object.keys(fields.before) };
      closeForeground(call.agent, at);
      foreground.set(call.agent, call);
      unreported.set(callKey(call), call);
      session.calls.push(call);
    } else if (event.kind === "prompt") {
      session.turnStart = event.at;
    } else if (event.kind === "idle") {
      const { tasks: running } = event;
      for (const agent of running?.length === 0 ? [...foreground.keys()] : [undefined])
        closeForeground(agent, event.at);
      for (const [task, call] of tasks) if (running && !running.includes(task)) call.end ??= event.at;
    } else {
      const call = unreported.get(callKey(event));
      if (!call) continue;
      if (event.kind === "background") tasks.set(event.task, Object.assign(call, { background: true, end: undefined }));
      else {
        call.end = event.at;
        unreported.delete(callKey(event));
      }
    }
  }
  return session;
}

/** Some gateways reuse ids, so two agents may have the same one at once. */
export const callKey = ({ id, agent }: Pick<Activity, "id" | "agent">): string => `${agent ?? ""} ${id}`;
