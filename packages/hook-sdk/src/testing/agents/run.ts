import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { HostName } from "../../context.ts";
import type { ProcessOptions } from "../binary.ts";
import type { Sandbox } from "../sandbox.ts";
import type { ModelRequest, Script } from "../script.ts";
import { runClaude } from "../session.ts";
import { findAgent } from "./binary.ts";
import { toNativeCall } from "./calls.ts";
import { launches, type McpServers } from "./launch.ts";
import { serveScript } from "./model.ts";

export interface AgentProcess extends Omit<ProcessOptions, "claude"> {
  host: HostName;
  sandbox: Sandbox;
  /** The program. By default, what `findAgent(host)` finds. */
  binary?: string;
}

export interface AgentOptions extends AgentProcess {
  /** The agent really runs each scripted call that no hook stops. Script harmless ones only. */
  script?: Script;
  prompt?: string;
  /** The model's name. One that starts with `gpt-5` makes Copilot CLI and OpenCode edit files with patches. */
  model?: string;
  mcpServers?: McpServers;
  args?: readonly string[];
}

export interface AgentRun {
  code: number | null;
  /** `told[0]` has the prompt, and `told[n]` is what the model read after its nth step. */
  told: string[];
  /** What the agent printed for the user. */
  shown: string;
  requests: ModelRequest[];
}

/** Runs any of the agents once, headless and against a scripted model, with the hooks that the sandbox registers. */
export async function runAgent(options: AgentOptions): Promise<AgentRun> {
  const { host, sandbox, script = [], prompt = "go", model, mcpServers = {}, args = [] } = options;
  if (host === "claude") return runClaude({ ...options, claude: options.binary });

  const scripted = await serveScript(script, (tool, input) => toNativeCall(host, tool, input));
  try {
    const { url, requests } = scripted;
    const launch = launches[host]({ sandbox, url, model, mcpServers });
    // Some agents try the network whatever their settings say. The scripted model is a proxy that refuses it all.
    const env = { HTTPS_PROXY: url, NO_PROXY: "127.0.0.1", ...launch.env, ...options.env };
    // Each agent's last word is the one that introduces the prompt.
    const words = [...launch.args.slice(0, -1), ...args, ...launch.args.slice(-1), prompt];
    const { code, stdout, stderr } = await agentCommand(words, { ...options, env });
    return { code, told: requests.map(({ told }) => told), shown: stdout + stderr, requests };
  } finally {
    scripted.close();
  }
}

/** Runs an agent's own command, such as `["plugin", "list"]`, in the sandbox's clean environment. */
export async function agentCommand(args: readonly string[], options: AgentProcess) {
  const { host, sandbox, binary = findAgent(host), cwd = sandbox.cwd, timeoutMs = 150_000 } = options;
  const [file, ...first] = binary.endsWith(".js") ? [process.execPath, binary] : [binary];
  const child = spawn(file as string, [...first, ...args], {
    cwd,
    env: sandbox.env({ PWD: cwd, SHELL: "/bin/bash", NO_COLOR: "1", ...options.env }),
    stdio: ["ignore", "pipe", "pipe"],
    timeout: timeoutMs,
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  if (child.killed) throw new Error(`${host} was stopped, because it ran out of time.\n${stderr.slice(-2000)}`);
  return { code: child.exitCode, stdout, stderr };
}
