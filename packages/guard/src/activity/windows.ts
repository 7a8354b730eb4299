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
  /** Every call from this time on is listed. It is 0 if the log goes back to a prompt before all calls. */
  knownSince?: number;
}

export type ActivityEvent = { at: number } & (
  | ({ kind: "start" } & Pick<Activity, "id" | "agent" | "anywhere" | "before">)
  /** `ms` is how long the call itself took, where the host says. */
  | { kind: "end"; id: string; agent?: string; ms?: number }
  /** Without a `task`, the command has left a process that the host knows nothing of. */
  | { kind: "background"; id: string; agent?: string; task?: string }
  | { kind: "prompt" }
  /** The main agent has stopped. `tasks` lists what still runs in the background, where the host says. */
  | { kind: "idle"; tasks?: string[] }
);

/** The end of a call is noted a little late, by up to the start of a process on a busy machine. */
const END_DELAY_MS = 2000;

/** Pairs the events of a session. A refused or interrupted call reports no end, so what follows it stands in. */
export function toWindows(events: readonly ActivityEvent[]): SessionActivity {
  const session: SessionActivity = { calls: [] };
  const unreported = new Map<string, Activity>();
  const foreground = new Map<string | undefined, Activity>();
  const tasks = new Map<Activity, string | undefined>();
  const closeForeground = (agent: string | undefined, at: number) => {
    const call = foreground.get(agent);
    if (call && !call.background) call.end ??= at;
    foreground.delete(agent);
  };

  for (const event of events.toSorted((a, b) => a.at - b.at)) {
    session.sessionStart ??= event.at;
    session.knownSince ??= event.kind === "prompt" ? 0 : event.at;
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
      // Nothing reports the end of a detached process. Between turns, changes are more likely the user's.
      for (const [call, task] of tasks) if (!task || (running && !running.includes(task))) call.end ??= event.at;
    } else {
      const call = unreported.get(callKey(event));
      if (!call) continue;
      if (event.kind === "background") tasks.set(Object.assign(call, { background: true, end: undefined }), event.task);
      else {
        // While a permission dialog was open, the call was not running yet.
        if (event.ms !== undefined) call.start = Math.max(call.start, event.at - event.ms - END_DELAY_MS);
        call.end = event.at;
        unreported.delete(callKey(event));
      }
    }
  }
  return session;
}

/** Some gateways reuse ids, so two agents may have the same one at once. */
export const callKey = ({ id, agent }: Pick<Activity, "id" | "agent">): string => `${agent ?? ""} ${id}`;
