import type { Host } from "../context.ts";
import { callOf } from "../protocol/call-id.ts";
import { asJson, type Fields } from "../values.ts";
import type { Engine } from "./engine.ts";
import { modFiles } from "./files.ts";
import { setup } from "./setup.ts";
import { findMainPlugin } from "./take-over.ts";

/** The host only lets a mod read variables that its source spells out, so the build writes this function. */
declare function REFLEXKIT_READ_VARIABLES($: Engine): Promise<Host["env"]>;

export type ModHost = Pick<Host, "env" | "environment" | "files" | "projectDir" | "inProcess">;

/** What the main plugin's command hooks would be given now. */
export interface Session {
  host: ModHost;
  /** The fields that every hook input has, except for `cwd`, which a command can change. */
  common: Fields;
}

// By agent. Asking at every call would double the mod's cost, so the adapter says when they are out of date.
const sessions = new Map<string | undefined, Promise<Session | undefined>>();
// Handlers may key their caches by these, so they are made once.
let files: Host["files"] | undefined;
let environment: Promise<Host["env"]> | undefined;

export const forgetSessions = (): void => sessions.clear();

/** Gives nothing while the main plugin is off, or runs its own command hooks. */
export function sessionOf($: Engine, agentId: string | undefined): Promise<Session | undefined> {
  const session = sessions.get(agentId) ?? readSession($, agentId);
  sessions.set(agentId, session);
  return session.catch((error: unknown) => {
    sessions.delete(agentId);
    throw error;
  });
}

async function readSession($: Engine, agentId: string | undefined): Promise<Session | undefined> {
  const main = await findMainPlugin($);
  if (!main) return undefined;
  const [named, own, configs, id, info, mode, agents] = await Promise.all([
    REFLEXKIT_READ_VARIABLES($),
    $.process.hookEnv(),
    $.settings.read({ key: "pluginConfigs" }),
    $.session.id(),
    $.session.info(),
    $.state.get({ plugin: "engine", key: "mode" }),
    agentId === undefined ? [] : $.agent.list(),
  ]);
  // The host names each plugin's data folder after its id.
  const data = own.CLAUDE_PLUGIN_DATA?.replace(/[^\\/]+$/, main.provenance.replace(/[^\w-]/g, "-"));
  const options = Object.entries((configs?.[main.provenance] ?? configs?.[setup.name])?.options ?? {}).map(
    ([key, value]) => [`CLAUDE_PLUGIN_OPTION_${key.toUpperCase()}`, String(value)],
  );
  files ??= modFiles($);
  return {
    host: {
      // Without the unset ones, it can be passed to a process.
      env: asJson({
        ...named,
        ...own,
        ...Object.fromEntries(options),
        CLAUDE_PLUGIN_ROOT: main.root,
        CLAUDE_PLUGIN_DATA: data,
      }),
      environment: () => (environment ??= readEnvironment($, info.platform)),
      files,
      projectDir: own.CLAUDE_PROJECT_DIR ?? "",
      inProcess: true,
    },
    common: {
      session_id: id,
      transcript_path: info.transcriptPath,
      prompt_id: info.promptId,
      permission_mode: mode.value,
      agent_id: agentId,
      agent_type: agents.find((agent) => agent.id === agentId)?.type ?? info.agentType,
    },
  };
}

/** A mod cannot list the host's variables, but a child process inherits them. */
async function readEnvironment($: Engine, platform: string | undefined): Promise<Host["env"]> {
  const list = "for (const pair of Object.entries(process.env)) process.stdout.write(pair.join('=') + '\\0')";
  const { stdout } = await $.process.run(platform === "windows" ? ["node", "-e", list] : ["/usr/bin/env", "-0"]);
  return Object.fromEntries([...stdout.matchAll(/([^\0=]+)=([^\0]*)\0/g)].map((match) => match.slice(1)));
}

/** Whether the model wrote an earlier call in another message than the present one. */
export async function hasSeen($: Engine, agentId: string | undefined, present: string, earlier: string) {
  const messages = await $.session.messages({ as: "api", agentId });
  if (!Array.isArray(messages)) return true;
  const [presentAt, earlierAt] = [present, earlier].map((id) =>
    messages.findLastIndex(({ content }) => Array.isArray(content) && content.some((block) => block.id === callOf(id))),
  );
  return presentAt === -1 || presentAt !== earlierAt;
}
