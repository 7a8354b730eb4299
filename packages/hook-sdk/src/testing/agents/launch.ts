import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { OtherHost } from "../../build/hosts/manifest.ts";
import type { Sandbox } from "../sandbox.ts";

export type McpServers = Record<string, { command: string; args?: string[] }>;

interface Setting {
  sandbox: Sandbox;
  /** The scripted model. */
  url: string;
  model?: string;
  mcpServers: McpServers;
}

/** The arguments that come before a prompt, and the variables. */
interface Launch {
  args: string[];
  env: Record<string, string>;
}

/** How to start each agent headless with a made-up key, no telemetry, no updates, and the project and its hooks trusted. */
export const launches: Record<OtherHost, (setting: Setting) => Launch> = {
  codex({ sandbox, url, model = "gpt-5.5", mcpServers }) {
    const settings = [
      `model="${model}"`,
      'model_provider="scripted"',
      `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="SCRIPTED_KEY",request_max_retries=0,stream_max_retries=0}`,
      `chatgpt_base_url="${url}/backend-api/"`,
      `projects={${JSON.stringify(sandbox.cwd)}={trust_level="trusted"}}`,
      'approval_policy="never"',
      // Its own sandbox needs user namespaces, which many containers lack.
      'sandbox_mode="danger-full-access"',
      'web_search="disabled"',
      "check_for_update_on_startup=false",
      "analytics.enabled=false",
      "features.remote_plugin=false",
      ...Object.entries(mcpServers).map(
        ([name, { command, args = [] }]) =>
          `mcp_servers.${name}={command=${JSON.stringify(command)},args=${JSON.stringify(args)},required=true}`,
      ),
    ];
    return {
      args: ["exec", "--dangerously-bypass-hook-trust", ...settings.flatMap((setting) => ["-c", setting]), "--"],
      env: { SCRIPTED_KEY: "made-up" },
    };
  },

  copilot({ sandbox, url, model = "scripted", mcpServers }) {
    const servers = Object.entries(mcpServers).map(([name, server]) => [name, { tools: ["*"], args: [], ...server }]);
    addSettings(sandbox, ".copilot/config.json", { trustedFolders: [sandbox.cwd] });
    addSettings(sandbox, ".copilot/mcp-config.json", { mcpServers: Object.fromEntries(servers) });
    return {
      args: ["--allow-all", "--prompt"],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_MODEL: model,
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: "made-up",
        COPILOT_PROVIDER_WIRE_API: model.startsWith("gpt") ? "responses" : "completions",
      },
    };
  },

  gemini({ sandbox, url, model = "gemini-2.5-pro", mcpServers }) {
    addSettings(sandbox, ".gemini/settings.json", { ...quiet("gemini-api-key"), mcpServers });
    addSettings(sandbox, ".gemini/trustedFolders.json", { [sandbox.cwd]: "TRUST_FOLDER" });
    return {
      // With a model named, its router makes no calls of its own.
      args: ["--model", model, "--approval-mode", "yolo", "--prompt"],
      env: { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" },
    };
  },

  qwen({ sandbox, url, model = "scripted", mcpServers }) {
    const { security, ...rest } = quiet("openai");
    addSettings(sandbox, ".qwen/settings.json", {
      ...rest,
      security: { ...security, folderTrust: { enabled: true } },
      // Automatic memory makes model calls of its own.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      mcpServers,
    });
    addSettings(sandbox, ".qwen/trustedFolders.json", { [sandbox.cwd]: "TRUST_FOLDER" });
    return {
      args: ["--approval-mode", "yolo", "--prompt"],
      env: { OPENAI_API_KEY: "made-up", OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: model },
    };
  },

  opencode({ url, model = "scripted", mcpServers }) {
    const options = { baseURL: `${url}/v1`, apiKey: "made-up" };
    const servers = Object.entries(mcpServers).map(([name, { command, args = [] }]) => [
      name,
      { type: "local", command: [command, ...args] },
    ]);
    const config = {
      share: "disabled",
      permission: "allow",
      model: `scripted/${model}`,
      enabled_providers: ["scripted"],
      provider: { scripted: { npm: "@ai-sdk/openai-compatible", options, models: { [model]: {} } } },
      mcp: Object.fromEntries(servers),
    };
    const disabled = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];
    return {
      args: ["run", "--title=test"],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        ...Object.fromEntries(disabled.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
        // It installs a package into each of its folders before it loads their plugins.
        npm_config_offline: "true",
      },
    };
  },
};

const quiet = (selectedType: string) => ({
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType } },
});

/** The file may already register the hooks under test. */
function addSettings(sandbox: Sandbox, file: string, settings: object): void {
  const path = join(sandbox.home, file);
  const existing = sandbox.exists(path) ? parse(sandbox.read(path)) : {};
  sandbox.write({ [path]: JSON.stringify({ ...existing, ...settings }, null, 2) });
}
