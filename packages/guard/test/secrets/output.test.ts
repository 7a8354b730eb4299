import { join } from "node:path";
import { nodeFiles } from "@reflexkit/hook-sdk/node";
import { buildToolInput, simulate } from "@reflexkit/hook-sdk/testing";
import { expect, test } from "vitest";
import { bashInput, guard, hostFor, judge, rule, stateOf } from "../support.ts";
import { finish, PASSWORD, printed, projectWithEnv } from "./support.ts";

const project = (options = {}) => projectWithEnv({ git: false, ...options });

test("a known value becomes a placeholder that names its variable, and the user hears of it once", async () => {
  const sandbox = project();
  const first = await finish(sandbox, printed(`PORT=3000 password: postgres ${PASSWORD}`));
  expect(first.toolOutput.stdout).toBe("PORT=3000 password: postgres [masked:DB_PASSWORD]");
  expect(first.context.join()).toContain("[masked:DB_PASSWORD] is $DB_PASSWORD from .env.");
  expect(first.messages).toEqual(["reflex: Masked DB_PASSWORD in a tool's output."]);
  expect((await finish(sandbox, printed(PASSWORD))).messages).toEqual([]);
});

test("output without a secret gets no answer", async () => {
  expect(await finish(project(), printed("ok 3000"))).toMatchObject({ context: [], messages: [], faults: [] });
});

test("variables of the environment are known, and so is a file outside the project that the command loads", async () => {
  const sandbox = project({ files: { "../shared/prod.env": "API_KEY=Zk3Vb8Nw1Hs6Dy4F" } });
  const host = { environment: async () => ({ DEPLOY_TOKEN: "Rt5Gc9Jm2Xp7Lq3W" }) };
  const input = { command: "source ../shared/prod.env && ./deploy" };
  const { toolOutput } = await finish(sandbox, printed("Zk3Vb8Nw1Hs6Dy4F Rt5Gc9Jm2Xp7Lq3W"), { input, host });
  expect(toolOutput.stdout).toBe("[masked:API_KEY] [masked:DEPLOY_TOKEN]");
});

test("every text of an MCP result is masked", async () => {
  const { toolOutput } = await finish(project(), [{ type: "text", text: PASSWORD }], { tool: "mcp__db__query" });
  expect(toolOutput).toEqual([{ type: "text", text: "[masked:DB_PASSWORD]" }]);
});

test("where the host keeps a failed command's output as it is, the user is told which secret got through", async () => {
  const sandbox = project();
  const input = buildToolInput(
    "PostToolUseFailure",
    "Bash",
    {},
    { cwd: sandbox.cwd, error: `Exit code 1\n${PASSWORD}` },
  );
  const { user, model } = await simulate(guard, input, hostFor(sandbox));
  expect(user).toContain("A secret reached the conversation: DB_PASSWORD.");
  expect(user + model).not.toContain(PASSWORD);
});

test("the file in which the host saved a long output is masked too, but an MCP server cannot name one", async () => {
  const sandbox = project();
  const persistedOutputPath = join(sandbox.home, "session/tool-results/a.txt");
  sandbox.write({ [persistedOutputPath]: `start\n${PASSWORD}\n` });
  await finish(sandbox, { persistedOutputPath }, { tool: "mcp__db__query" });
  expect(sandbox.read(persistedOutputPath)).toContain(PASSWORD);
  await finish(sandbox, { ...printed("start"), persistedOutputPath });
  expect(sandbox.read(persistedOutputPath)).toBe("start\n[masked:DB_PASSWORD]\n");
});

test.each([
  ["/tmp/claude/session/tasks/b1.output", "[masked:DB_PASSWORD]"],
  ["/home/dev/app/notes.txt", undefined],
])("a Read of %s shows %s", async (file_path, content) => {
  const response = { type: "text", file: { filePath: file_path, content: PASSWORD } };
  const { toolOutput } = await finish(project(), response, { tool: "Read", input: { file_path } });
  expect(toolOutput?.file.content).toBe(content);
});

test.each(["secrets", "secrets/masked-output"])("disabling %s turns masking off", async (name) => {
  expect((await finish(project({ settings: { disable: [name] } }), printed(PASSWORD))).toolOutput).toBeUndefined();
});

test("in a process that lasts, a plain result needs no file call, and a secret made by the call is still found", async () => {
  const sandbox = project();
  const touched = [];
  const watch = (name) => (path) => {
    if (path.startsWith(sandbox.cwd)) touched.push(path);
    return nodeFiles[name](path);
  };
  const host = {
    inProcess: true,
    files: { ...nodeFiles, stat: watch("stat"), list: watch("list"), read: watch("read") },
  };
  await judge(sandbox, "ls", {}, host);
  await finish(sandbox, printed("README.md"), { host });
  touched.length = 0;
  await finish(sandbox, printed("README.md"), { host });
  expect(touched).toEqual([]);

  sandbox.write({ "api/.env": "NEW_SECRET=Hn4Kd8Sw2Qz6Bv9C" });
  expect((await finish(sandbox, printed("Hn4Kd8Sw2Qz6Bv9C"), { host })).toolOutput.stdout).toBe("[masked:NEW_SECRET]");
});

test("the log has no known value", async () => {
  const sandbox = project({ settings: { rules: [rule("no-deploy", { command: "deploy" })] } });
  await judge(sandbox, `deploy ${PASSWORD}`);
  expect((await stateOf(sandbox)).decisions.map(({ call }) => call)).toEqual(["deploy [masked]"]);
});

test.each([
  ["Write", { file_path: "config.yml", content: "password: [masked:DB_PASSWORD]" }, "deny"],
  ["Edit", { file_path: "notes.md", old_string: "a", new_string: "[masked:github-token]" }, "deny"],
  ["Bash", { command: "cat > config.yml <<EOF\npassword: [masked:DB_PASSWORD]\nEOF" }, "deny"],
  ["Bash", { command: "sed -i 's/a/[masked:DB_PASSWORD]/' notes.md" }, "deny"],
  ["Bash", { command: `python3 -c "open('a', 'w').write('[masked:DB_PASSWORD]')"` }, "deny"],
  ["Write", { file_path: "notes.md", content: "A secret shows as [masked:NAME].\nMore." }, undefined],
  ["Bash", { command: "grep -rF '[masked:DB_PASSWORD]' src" }, undefined],
  ["Write", { file_path: "config.yml", content: "password: $DB_PASSWORD" }, undefined],
])("%s with %j gets %s", async (tool_name, tool_input, decision) => {
  const sandbox = project({ files: { "notes.md": "A secret shows as [masked:NAME].\n" } });
  const input = { ...bashInput(sandbox, ""), tool_name, tool_input };
  expect((await simulate(guard, input, hostFor(sandbox))).decision).toBe(decision);
});

test("an exception lets some files quote a placeholder, and output is still masked", async () => {
  const sandbox = project({ settings: { except: { "secrets/masked-output": { path: "docs/**" } } } });
  const decisionOn = async (path) => (await judge(sandbox, `echo '[masked:NAME]' > ${path}`)).decision;
  expect([await decisionOn("docs/a.md"), await decisionOn("a.md")]).toEqual([undefined, "deny"]);
  expect((await finish(sandbox, printed(PASSWORD))).toolOutput.stdout).toBe("[masked:DB_PASSWORD]");
});
