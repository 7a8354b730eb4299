import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { type ClaudeOptions, toArguments } from "./arguments.ts";
import { findClaude, spawnClaude } from "./binary.ts";
import { scriptedModel } from "./model.ts";
import { type HostEvent, type Report, toReport } from "./report.ts";

export interface Run extends Report {
  code: number | null;
  stderr: string;
}

export interface Session {
  /** Sends a prompt, or a command such as `/compact` or `/clear`, and waits for its turn to end. */
  send(prompt: string): Promise<Report>;
  /** Sends a prompt without waiting, which queues it if a turn is running. */
  post(prompt: string): void;
  /** Waits for the next turn that has not been returned yet, such as one that a background hook starts. */
  nextTurn(): Promise<Report>;
  /** Waits for an event, past or future. */
  waitFor(test: (event: HostEvent) => boolean): Promise<HostEvent>;
  /** Does what Esc does. */
  interrupt(): void;
  /** Ends the input, waits for Claude Code to exit, and reports the whole session. */
  close(): Promise<Run>;
}

/** Runs `claude -p` once, against a scripted model. */
export async function runClaude({ prompt = "go", ...options }: ClaudeOptions & { prompt?: string }): Promise<Run> {
  return (await launch(options, ["--", prompt])).close();
}

/** Starts Claude Code for several turns, against a scripted model. */
export const startClaude = (options: ClaudeOptions): Promise<Session> =>
  launch(options, ["--input-format", "stream-json"]);

async function launch(options: ClaudeOptions, extra: string[]): Promise<Session> {
  const claude = options.claude ?? findClaude();
  const model = await scriptedModel(options.script);
  const env = { ...options.env, ...model.env };
  const child = spawnClaude(options.sandbox, [...toArguments(options), ...extra], { ...options, claude, env });
  const events: HostEvent[] = [];
  const turns: Report[] = [];
  const changes = new EventEmitter();
  let reported = { events: 0, requests: 0 };
  let ending: string | undefined;

  createInterface({ input: child.stdout }).on("line", (line) => {
    if (!line.startsWith("{") || !line.endsWith("}")) return;
    const event: HostEvent = JSON.parse(line);
    events.push(event);
    if (event.type === "result") {
      turns.push(toReport(events.slice(reported.events), model.requests.slice(reported.requests)));
      reported = { events: events.length, requests: model.requests.length };
    }
    changes.emit("change");
  });

  const exited = (async (): Promise<Run> => {
    try {
      const [stderr] = await Promise.all([text(child.stderr), once(child, "close")]);
      ending = child.killed ? "it ran out of time" : `it exited with code ${child.exitCode}. ${stderr}`;
      if (child.killed) throw new Error(`Claude Code was stopped, because ${ending}.`);
      return { ...toReport(events, model.requests), code: child.exitCode, stderr };
    } finally {
      ending ??= `${claude} could not be started`;
      changes.emit("change");
      model.close();
    }
  })();
  // Both kinds of failure are reported to whoever waits: by `until`, or by `close`.
  exited.catch(() => {});
  child.stdin.on("error", () => {});

  async function until<T>(find: () => T | undefined): Promise<T> {
    for (;;) {
      const found = find();
      if (found) return found;
      if (ending) throw new Error(`Waited in vain for Claude Code: ${ending}`);
      await once(changes, "change");
    }
  }

  const write = (message: object) => void child.stdin.write(`${JSON.stringify(message)}\n`);
  const session: Session = {
    send(prompt) {
      session.post(prompt);
      return session.nextTurn();
    },
    post: (content) => write({ type: "user", message: { role: "user", content } }),
    nextTurn: () => until(() => turns.shift()),
    waitFor: (test) => until(() => events.find(test)),
    interrupt: () =>
      write({ type: "control_request", request_id: `stop-${events.length}`, request: { subtype: "interrupt" } }),
    close() {
      child.stdin.end();
      return exited;
    },
  };
  return session;
}
