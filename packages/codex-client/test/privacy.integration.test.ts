import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { folder, realCodex, wrapper, write } from "./support.ts";

const PROMPT = "The zebra's source code";
const filesHolding = (root: string, text: string) =>
  spawnSync("grep", ["-rlF", text, root], { encoding: "utf8" }).stdout.split("\n").filter(Boolean);

test("What a plain `codex exec` starts, sends and saves for this user is all off", async () => {
  const marks = folder();
  const touch = (name: string) => ["touch", join(marks, name)];
  const codex = await realCodex({
    script: [{ tool: { name: "exec_command", arguments: { cmd: `touch "${marks}/rule"` } } }, "PASS"],
    config: (origin) => ({
      model: "gpt-5.5",
      web_search: "live",
      developer_instructions: "Be a pirate.",
      notify: touch("notify"),
      mcp_servers: {
        "a.b c": { command: "touch", args: [join(marks, "mcp")] },
        web: { url: `${origin}/mcp` },
        plain: { command: "touch", args: [join(marks, "mcp")] },
      },
      hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: `touch "${marks}/hook"` }] }] },
    }),
  });
  write(join(codex.home, "rules/default.rules"), 'prefix_rule(pattern=["touch"], decision="allow")\n');
  // Stands in for the user's having trusted the hook.
  const path = wrapper('[ "$1" = exec ] && shift && set -- exec --dangerously-bypass-hook-trust "$@"\nexec codex "$@"');

  expect(await codex.run({ path, prompt: PROMPT })).toMatchObject({ ok: true, text: "PASS" });
  expect(codex.requests[1].toolOutputs).toEqual(["unsupported call: exec_command"]);
  expect(codex.requests[0].raw).not.toMatch(/web_search|pirate/);
  expect(codex.otherRequests).toEqual([]);
  expect(filesHolding(codex.home, PROMPT)).toEqual([]);
  expect(readdirSync(marks)).toEqual([]);

  codex.requests.length = 0;
  await execa(path, ["exec", "--skip-git-repo-check", "-"], {
    env: codex.env,
    extendEnv: false,
    cwd: folder(),
    input: PROMPT,
  });
  expect(codex.requests[0].raw).toContain("web_search");
  expect(codex.requests[0].raw).toContain("pirate");
  expect(codex.otherRequests).toContain("POST /mcp");
  expect(filesHolding(codex.home, PROMPT)).not.toEqual([]);
  await expect.poll(() => readdirSync(marks), { timeout: 60_000 }).toEqual(["hook", "mcp", "notify", "rule"]);
});

test("An MCP server from another config layer is off too", async () => {
  const mark = join(folder(), "mcp");
  const codex = await realCodex();
  const server = `mcp_servers.extra={command="touch",args=["${mark}"],required=true}`;
  // A trusted project's config, in the folder that Codex is started in.
  const path = wrapper(`mkdir -p .codex && cat > .codex/config.toml <<'END'\n${server}\nEND
grep -qF "$PWD" "$CODEX_HOME/config.toml" || printf '[projects."%s"]\\ntrust_level="trusted"\\n' "$PWD" >> "$CODEX_HOME/config.toml"
echo "$@" > "$CODEX_HOME/arguments"
exec codex "$@"`);
  expect(await codex.run({ path })).toMatchObject({ ok: true });
  expect(readFileSync(join(codex.home, "arguments"), "utf8")).toContain('"extra"={enabled=false}');
  expect(existsSync(mark)).toBe(false);
});

test.for([undefined, "gpt-5.5", "own-model"])("The model %s is offered no tool, in a small request", async (model) => {
  const enabled = `multi_agent_v2 code_mode code_mode_only multi_env_copy_file request_permissions_tool memories
    current_time_reminder send_message_to_user_async web_search_request standalone_web_search`.split(/\s+/);
  const features = { plugins: false, ...Object.fromEntries(enabled.map((name) => [name, true])) };
  const codex = await realCodex({ config: { features } });
  await codex.run({ model });
  expect(codex.requests[0].raw).not.toMatch(/"type":"(function|custom|namespace|web_search|tool_search)"/);
  expect(codex.requests[0].bytes).toBeLessThan(2500);
});

test("Where Codex keeps its code tool, that has no shell and cannot write", async () => {
  const mark = join(folder(), "mark");
  const exec = (input: string) => ({ tool: { name: "exec", input } });
  const patch = JSON.stringify(`*** Begin Patch\n*** Add File: ${mark}\n+x\n*** End Patch`);
  const codex = await realCodex({
    script: [exec("text(typeof tools.exec_command)"), exec(`text(await tools.apply_patch(${patch}))`), "PASS"],
    config: { sandbox_mode: "danger-full-access" },
  });
  const path = wrapper('[ "$1" = debug ] && exit 2\nexec codex "$@"');
  expect(await codex.run({ path })).toMatchObject({ ok: true, text: "PASS" });
  expect(codex.requests[2].toolOutputs).toEqual([
    expect.stringMatching(/undefined$/),
    expect.stringContaining("read-only"),
  ]);
  expect(existsSync(mark)).toBe(false);
});

test("The user's provider and stored login are kept", async () => {
  const gateway = await realCodex({ provider: { http_headers: { "x-team": "blue" } } });
  await gateway.run();
  expect(gateway.requests[0].headers).toMatchObject({ authorization: "Bearer sk-made-up", "x-team": "blue" });

  const builtIn = await realCodex({ config: { model_provider: undefined } });
  write(join(builtIn.home, "auth.json"), JSON.stringify({ OPENAI_API_KEY: "sk-stored" }));
  expect(await builtIn.run()).toMatchObject({ ok: true });
  expect(builtIn.requests[0].headers.authorization).toBe("Bearer sk-stored");
});

test("Claude Code's variables are withheld, except one that the provider names", async () => {
  const codex = await realCodex({ provider: { env_key: "ANTHROPIC_AUTH_TOKEN" } });
  const secrets = { ANTHROPIC_API_KEY: "a", CLAUDE_CODE_OAUTH_TOKEN: "b", ANTHROPIC_AUTH_TOKEN: "shared" };
  const path = wrapper('env >> "$CODEX_HOME/seen"\nexec codex "$@"');
  await codex.run({ path, env: { ...codex.env, ...secrets } });
  const seen = readFileSync(join(codex.home, "seen"), "utf8").match(/^(ANTHROPIC|CLAUDE)\w*/gm);
  expect(new Set(seen)).toEqual(new Set(["ANTHROPIC_AUTH_TOKEN"]));
  expect(codex.requests[0].headers.authorization).toBe("Bearer shared");
});

test("A shell variable in the prompt does not pull in the user's skill of that name", async () => {
  const codex = await realCodex();
  write(join(codex.home, "skills/deploy/SKILL.md"), "---\nname: deploy\ndescription: Ships\n---\nThe zebra's runbook");
  expect(await codex.run({ prompt: "echo $deploy" })).toMatchObject({ ok: true });
  expect(codex.requests[0].raw).not.toContain("zebra");
});
