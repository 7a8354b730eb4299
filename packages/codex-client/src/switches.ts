/** Arguments for Codex under the name by which it would reject them. */
export interface Switch {
  name: string;
  args: string[];
  /** Codex may run without it. The others keep the turn private, and are never dropped. */
  optional?: boolean;
}

export const flag = (name: string, ...values: string[]): Switch => ({ name, args: [name, ...values] });

/** JSON's strings, booleans and arrays are also TOML's. */
export const setting = (name: string, value: string | boolean | number | []): Switch => ({
  name,
  args: ["-c", `${name}=${JSON.stringify(value)}`],
});

export const optional = (required: Switch): Switch => ({ ...required, optional: true });

const off = (feature: string): Switch => setting(`features.${feature}`, false);

export const FLAGS: Switch[] = [
  flag("--sandbox", "read-only"),
  flag("--ephemeral"),
  flag("--ignore-rules"),
  flag("--skip-git-repo-check"),
  flag("--json"),
  optional(flag("--color", "never")),
];

export const SETTINGS: Switch[] = [
  setting("approval_policy", "never"),
  setting("notify", []),
  setting("web_search", "disabled"),
  ...["shell_tool", "view_image", "hooks", "plugins", "apps"].map(off),
  ...[
    setting("shell_environment_policy.inherit", "core"),
    setting("otel.log_user_prompt", false),
    setting("developer_instructions", ""),
    setting("project_doc_max_bytes", 0),
    setting("skills.include_instructions", false),
    setting("include_permissions_instructions", false),
    setting("include_environment_context", false),
    setting("agents.enabled", false),
    setting("tools.experimental_request_user_input.enabled", false),
    ...["memories", "goals", "shell_snapshot", "image_generation", "sleep_tool"].map(off),
    // Tools that the user may have turned on.
    ...["multi_agent_v2", "code_mode", "code_mode_only", "multi_env_copy_file", "request_permissions_tool"].map(off),
    ...["current_time_reminder", "send_message_to_user_async"].map(off),
    off("unbounded_connection_retries"),
    // With no tools to list, this feature sends the instructions twice.
    off("incremental_tools"),
  ].map(optional),
];

export const toArgs = (switches: Switch[]): string[] => switches.flatMap(({ args }) => args);

/** The switches that Codex refused at start-up. Of `a.b.c` it names only as much as it does not know. */
export function rejected(switches: Switch[], stderr: string): Switch[] {
  const [, flagName, key] = /unexpected argument '(.+?)'|unknown configuration field `(.+?)`/.exec(stderr) ?? [];
  const refused = flagName ?? key ?? /model_catalog_json/.exec(stderr)?.[0];
  return switches.filter(({ name }) => name === refused || name.startsWith(`${refused}.`));
}
