import type { Pack } from "../rules/rule.ts";

const RUNNERS = "{node,bun,deno,tsx,sh,bash,npx,bunx,npm,pnpm,yarn}";

/** By name, from a variable, or as a script or package given to a runner. */
const reflexkit = (words: string) =>
  ["{reflexkit*,…}", `${RUNNERS} *`, `${RUNNERS} * *reflex*`].map((start) => `${start} ${words}`);

export const self: Pack = {
  name: "self",
  description: "Asks before the agent changes what guards it.",
  onByDefault: true,
  rules: [
    {
      name: "self/rule-files",
      on: "write",
      any: [
        { path: ["{.,**}/.reflex/reflex.json", "$XDG_CONFIG_HOME/reflexkit"] },
        { path: ".reflex", recursive: true },
      ],
      action: "ask",
      message:
        "This changes the rules that guard you. Say what you would change and why; `reflexkit rules` lists them.",
      examples: { match: ["echo {} > .reflex/reflex.json", "rm -rf .reflex"], skip: ["cat .reflex/reflex.json"] },
    },
    {
      name: "self/add-rule",
      on: "bash",
      command: reflexkit("rules add"),
      unless: { flags: ["--help", "--dry-run"] },
      action: "ask",
      message: "This adds a rule, which the user should see first. `reflexkit rules` lists those in force.",
      examples: { match: ["npx reflexkit rules add rule.json"], skip: ["reflexkit rules"] },
    },
    {
      name: "self/claude-settings",
      on: "write",
      path: [
        "{.,**}/.claude/settings{,.local}.json",
        "$CLAUDE_CONFIG_DIR/settings{,.local}.json",
        "~/.claude.json",
        "**/{claude-code,ClaudeCode}/managed-settings.*",
      ],
      action: "ask",
      message:
        "This changes Claude Code's permissions and hooks. Say what you would change and why; `cat .claude/settings.json` shows them.",
      examples: {
        match: [".claude/settings.local.json", "sed -i s/a/b/ ~/.claude/settings.json"],
        skip: [".vscode/settings.json"],
      },
    },
    {
      name: "self/agent-settings",
      on: "write",
      any: [
        {
          path: [
            "{{.,**}/.codex,$CODEX_HOME}/{hooks.json,config.toml,hooks,plugins}",
            "{~/.copilot,$COPILOT_HOME}/{config.json,settings.json,hooks,installed-plugins}",
            "{.,**}/.github/{hooks/*.json,copilot/settings{,.local}.json}",
            "{{.,**}/.{gemini,qwen},$QWEN_HOME}/{settings.json,trustedFolders.json,hooks,extensions}",
            "{{.,**}/.opencode,$XDG_CONFIG_HOME/opencode}/{plugin,plugins,hooks}",
            "{.,**}/opencode.json{,c}",
          ],
        },
        { path: ["{.,~}/.{codex,copilot,gemini,qwen,opencode}", ".github/hooks"], recursive: true },
      ],
      action: "ask",
      message:
        "This changes the hooks or permissions of a coding agent. Say what you would change and why; `reflexkit doctor` shows where the guard is set up.",
      examples: {
        match: [".codex/hooks.json", "sed -i s/a/b/ ~/.gemini/settings.json", "rm .github/hooks/reflex.json"],
        skip: [".github/workflows/ci.yml", ".gemini/commands/plan.toml"],
      },
    },
    {
      name: "self/plugin-files",
      on: "write",
      path: [
        "$CLAUDE_PLUGIN_ROOT",
        "$CLAUDE_PLUGIN_DATA",
        "{$XDG_STATE_HOME,$XDG_DATA_HOME}/reflexkit",
        "{.,**}/.reflex/hooks",
        "$CLAUDE_CONFIG_DIR/plugins/{installed_plugins.json,{cache,marketplaces}/reflexkit,data/reflex-*}",
      ],
      action: "ask",
      message:
        "This changes the installed plugin or its records. To find what is wrong with it, run `reflexkit doctor`.",
      examples: { match: ["rm -r ~/.claude/plugins/data/reflex-reflexkit"], skip: ["ls ~/.claude/plugins"] },
    },
    {
      name: "self/disable-plugin",
      on: "bash",
      any: [
        { command: "claude{,-code} plugin{,s} {disable,uninstall,remove,rm}", args: ["reflex", "reflex@*", "…"] },
        { command: "claude{,-code} plugin{,s} disable", flags: ["--all", "-a"] },
        { command: "claude{,-code} plugin{,s} marketplace {remove,rm}", args: ["reflexkit", "…"] },
        { command: "{codex,copilot} plugin {disable,uninstall,remove}", args: ["reflex", "reflex@*", "…"] },
        { command: "{codex,copilot} plugin marketplace remove", args: ["reflexkit", "…"] },
        { command: "qwen extensions {disable,uninstall}", args: ["reflex", "…"] },
        { command: "qwen hooks disable" },
        { command: reflexkit("uninstall {codex,copilot,gemini,qwen,opencode}") },
      ],
      action: "ask",
      message: "This turns the guard off. If a rule is in the way, tell the user which; `reflexkit log` names it.",
      examples: { match: ["claude plugin disable reflex@reflexkit"], skip: ["claude plugin disable other"] },
    },
    {
      name: "self/dismiss-finding",
      on: "bash",
      command: reflexkit("findings dismiss"),
      unless: { flags: "--help" },
      action: "ask",
      message:
        "Only the user dismisses a review finding. Fix it, or say why it is wrong; `reflexkit findings` lists them.",
      examples: {
        match: ["reflexkit findings dismiss 3f2a", "node bin/reflexkit findings dismiss 3f2a"],
        skip: ["echo findings dismiss"],
      },
    },
  ],
};
