import type { Host } from "./context.ts";
import type { Hooks } from "./hooks.ts";
import type { HostReply } from "./hosts/adapter.ts";
import { STOP_FEEDBACK } from "./hosts/json.ts";
import { type OpenCodeEvent, opencode } from "./hosts/opencode.ts";
import { receiveWith } from "./hosts/receive.ts";
import { nodeHost } from "./node/host.ts";
import { paragraphs } from "./protocol/output.ts";
import type { Fields } from "./values.ts";

/** The part of what OpenCode gives a plugin that is used here. */
interface PluginInput {
  directory: string;
  client: {
    tui: { showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown> };
    session: { promptAsync(request: { path: { id: string }; body: object }): Promise<unknown> };
  };
}

type Message = { message: Fields; parts: Fields[] };
type Call = { sessionID: string; callID: string };

/** What is known of one session. A subagent has a session of its own. */
interface Session {
  parent?: string;
  isNew?: boolean;
  /** The user's last message, whose agent and model a `keepGoing` carries on with. */
  last?: Fields;
  isWorking?: boolean;
  wasKeptGoing?: boolean;
  /** The calls of the model's present message. */
  unseen: Set<string>;
  /** For each call under way, the context that was given before it. */
  calls: Map<string, string>;
}

/** The same hooks, as a plugin that runs inside OpenCode. Export it from a file in `.opencode/plugins`. */
export const toOpenCodePlugin =
  (hooks: Hooks, host: Partial<Host> = {}) =>
  async (plugin: PluginInput) =>
    connect(hooks, host, plugin);

function connect(hooks: Hooks, host: Partial<Host>, { directory, client }: PluginInput) {
  const isOneTurn = process.argv.includes("run");
  let mcpServers: string[] = [];
  let pending: Promise<unknown> | undefined;
  const sessions = new Map<string, Session>();
  const sessionOf = (id: string) =>
    sessions.get(id) ?? (sessions.set(id, { unseen: new Set(), calls: new Map() }).get(id) as Session);
  const mainOf = (id: string): string => {
    const { parent } = sessionOf(id);
    return parent ? mainOf(parent) : id;
  };

  async function run(event: string, input: Fields & Pick<Call, "sessionID">, output: Fields = {}): Promise<HostReply> {
    const raw: OpenCodeEvent = {
      event,
      input,
      output,
      directory,
      mainSession: mainOf(input.sessionID),
      mcpServers,
      isOneTurn,
    };
    const received = receiveWith(opencode, raw, process.env);
    const hasSeen = async (id: string) => !sessionOf(input.sessionID).unseen.has(id);
    const outcome = await hooks.handle(received.input, {
      host: { ...nodeHost(raw), ...received.host, hasSeen, ...host },
    });
    const reply = received.answer(outcome).output;
    if (reply.message && isOneTurn) console.error(reply.message);
    else if (reply.message)
      client.tui.showToast({ body: { message: reply.message, variant: "warning" } }).catch(() => {});
    return reply;
  }

  async function stop(sessionID: string, session: Session) {
    const { decision, reason } = await run("Stop", { sessionID, wasKeptGoing: session.wasKeptGoing });
    if (decision !== "keepGoing") return;
    const { agent, model } = session.last ?? {};
    const parts = [{ type: "text", text: STOP_FEEDBACK + reason }];
    await client.session.promptAsync({ path: { id: sessionID }, body: { agent, model, parts } });
  }

  /** A tool that throws gets no hook after it. */
  async function fail({ sessionID, callID, tool, state }: Call & Fields) {
    const { status, input: args, error } = Object(state);
    if (status !== "error" || !sessionOf(sessionID).calls.delete(callID)) return;
    await run("PostToolUseFailure", { sessionID, callID, tool, args }, { error });
  }

  return {
    async config(config: { mcp?: object }) {
      mcpServers = Object.keys(config.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"));
    },

    async "chat.message"({ sessionID }: Pick<Call, "sessionID">, output: Message) {
      const session = sessionOf(sessionID);
      if (session.parent) return;
      session.wasKeptGoing = String(output.parts[0]?.text).startsWith(STOP_FEEDBACK);
      if (!session.wasKeptGoing) {
        const start = session.last ? undefined : await run("SessionStart", { sessionID, isNew: session.isNew });
        session.last = output.message;
        const { decision, reason, context = "" } = await run("UserPromptSubmit", { sessionID }, output);
        if (decision === "deny") throw new Error(reason);
        const text = paragraphs(start?.context ?? "", context);
        const part = { id: `${output.parts.at(-1)?.id}h`, sessionID, messageID: output.message.id };
        if (text) output.parts.push({ ...part, type: "text", synthetic: true, text });
      }
      session.isWorking = true;
    },

    /** This runs before each request to the model. */
    async "chat.params"({ sessionID }: Pick<Call, "sessionID">) {
      sessionOf(sessionID).unseen.clear();
    },

    async "tool.execute.before"(call: Call, output: { args: Fields }) {
      sessionOf(call.sessionID).unseen.add(call.callID);
      const { decision, reason = "", context = "", toolInput } = await run("PreToolUse", call, output);
      if (decision === "deny") throw new Error(paragraphs(reason, context));
      // OpenCode keeps hold of the object, so a new one would have no effect.
      for (const key of Object.keys(toolInput ? output.args : {})) delete output.args[key];
      Object.assign(output.args, toolInput);
      const { calls } = sessionOf(call.sessionID);
      calls.set(call.callID, paragraphs(calls.get(call.callID) ?? "", context));
    },

    async "tool.execute.after"(call: Call, result: Fields) {
      const { calls } = sessionOf(call.sessionID);
      const before = calls.get(call.callID) ?? "";
      calls.delete(call.callID);
      const { output, context = "" } = await run("PostToolUse", call, result);
      const added = paragraphs(before, context);
      if (Array.isArray(result.content)) {
        const texts = [output, added].flatMap((text) => (text ? [{ type: "text", text }] : []));
        result.content = [...(output === undefined ? result.content : []), ...texts];
      } else if (output !== undefined || added) {
        result.output = paragraphs(output ?? String(result.output), added);
      }
    },

    async event({ event: { type, properties } }: { event: { type: string; properties: Fields } }) {
      const { sessionID, info, part } = Object(properties);
      if (type === "session.created") Object.assign(sessionOf(info.id), { parent: info.parentID, isNew: true });
      if (type === "session.deleted") sessions.delete(info.id);
      if (type === "message.part.updated" && part.type === "tool") await fail(part);
      const session = sessions.get(sessionID);
      // A turn that failed or that the user interrupted goes idle too, and that is no Stop.
      if (session?.isWorking && (type === "session.error" || type === "session.idle")) {
        session.isWorking = false;
        if (type === "session.idle") pending = stop(sessionID, session).catch(console.error);
      }
    },

    /** OpenCode does not wait for `event`, but it waits for this before it exits. */
    async dispose() {
      await pending;
    },
  };
}
