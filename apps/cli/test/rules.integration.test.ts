import { lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProject, reflexkit } from "../../plugin/test/support/plugin.ts";

const usePnpm = {
  name: "use-pnpm",
  on: "bash",
  command: "npm install",
  action: "reject",
  message: "Use pnpm.",
  examples: { match: ["cd web && npm install"], skip: ["pnpm install"] },
};
const json = async (...call) => JSON.parse((await reflexkit(call[0], [...call[1], "--json"], call[2])).stdout);
const FILE = ".reflex/reflex.json";

describe("every command", () => {
  test("has help, and the overview lists it", async () => {
    const sandbox = createProject();
    const names = (await json(sandbox, ["--help"])).map(({ name }) => name);
    expect(names).toEqual(
      expect.arrayContaining(["explain", "check", "rules add", "replay", "log", "review", "doctor"]),
    );
    for (const name of names) {
      const { stdout, exitCode } = await reflexkit(sandbox, [...name.split(" "), "--help"]);
      expect([exitCode, stdout]).toEqual([0, expect.stringContaining(`Usage  reflexkit ${name} [options]`)]);
    }
  });

  test.each([
    [["nope"], '"nope" is not a command'],
    [["check", "--nope"], "Unknown option '--nope'. See `reflexkit check --help`."],
    [["explain", "git", "status"], '"status" was not expected; quote text with spaces'],
    [["explain"], "Give one quoted command"],
    [["log", "--last", "x"], '--last takes a whole number above 0, not "x".'],
    [["rules", "add", "missing.json"], "missing.json"],
    [["findings", "dismiss"], "Give the ids"],
  ])("%j ends with code 2 and the cause, as text or as JSON", async (args, cause) => {
    const sandbox = createProject();
    expect(await reflexkit(sandbox, args)).toMatchObject({
      exitCode: 2,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
    expect((await json(sandbox, args)).error).toContain(cause);
  });

  test.each([
    [{ TERM: "xterm-256color" }, true],
    [{ TERM: "xterm-256color", NO_COLOR: "1" }, false],
    [{ TERM: "dumb" }, false],
  ])("on a terminal with %j has colour: %s", async (env, hasColour) => {
    const sandbox = createProject({
      files: {
        "tty.cjs":
          'Object.assign(process.stdout, { isTTY: true, hasColors: require("tty").WriteStream.prototype.hasColors });',
      },
    });
    const { stdout } = await reflexkit(sandbox, ["check"], { env: { ...env, NODE_OPTIONS: "-r ./tty.cjs" } });
    expect(stdout.includes("\u001b[32mNo problems.")).toBe(hasColour);
  });

  test("shows escape codes in recorded text instead of sending them", async () => {
    const message = "a\u001b]0;title\u0007\u009b31m\u202eb";
    const sandbox = createProject({ settings: [{ ...usePnpm, message }] });
    const { stdout } = await reflexkit(sandbox, ["explain", "npm install"]);
    expect(stdout).toContain("a\\u001b]0;title\\u0007\\u009b31m\\u202eb");
    const raw = (await reflexkit(sandbox, ["explain", "npm install", "--json"])).stdout;
    expect(raw).toMatch(/^[ -~\n]*$/);
    expect(JSON.parse(raw).message).toBe(`[use-pnpm] ${message}`);
  });
});

describe("explain", () => {
  test("shows the effects, the rule with its place, and the decision, and runs nothing", async () => {
    const sandbox = createProject({ settings: { rules: [usePnpm] } });
    const { stdout, exitCode } = await reflexkit(sandbox, ["explain", "touch marker; cd web && npm install > log"]);
    expect(stdout).toMatchInlineSnapshot(`
      "Effects
        runs    touch marker
        writes  marker
        runs    cd web
        writes  web/log
        runs    npm install  (in web)

      Rules
        reject  use-pnpm  .reflex/reflex.json:3
          Use pnpm.

      Decision
        reject  The call is blocked."
    `);
    expect([exitCode, sandbox.exists("marker")]).toEqual([1, false]);
  });

  test("takes a path to read or write, from any subfolder, and gives 0 for a call that is not stopped", async () => {
    const rule = { name: "no-todo", on: "write", path: "src/**", content: "TODO", action: "pause", message: "Do it." };
    const sandbox = createProject({ settings: [rule], files: { "src/a.ts": "" } });
    const options = { cwd: join(sandbox.cwd, "src") };
    expect(await json(sandbox, ["explain", "--read", "../.env"], options)).toMatchObject({ action: "reject" });
    expect(await json(sandbox, ["explain", "--write", "a.ts", "--content", "TODO"], options)).toMatchObject({
      action: "pause",
    });
    expect(await json(sandbox, ["explain", "--write", "a.ts"], options)).toMatchObject({ action: null });
    expect((await reflexkit(sandbox, ["explain", "-"], { input: "ls\n" })).exitCode).toBe(0);
  });
});

describe("explain, for rules on the session,", () => {
  const no = { action: "reject", message: "No." };
  const settings = [
    { name: "tested", on: ["bash", "stop"], requires: { command: "npm test" }, unless: { command: "npm" }, ...no },
    { name: "release", on: "bash", command: "git commit", when: { branch: "release" }, ...no },
    { name: "unrelated", on: "bash", command: "make", when: { branch: "main" }, ...no },
    { name: "forced", on: "tool", pattern: "mcp__.*", parameters: { force: true }, ...no },
    { name: "polite", on: "prompt", content: "now!", ...no },
  ];

  test("says what is unmet, and why a rule that nearly matches does not", async () => {
    const { stdout } = await reflexkit(createProject({ settings }), ["explain", "git commit"]);
    expect(stdout).toContain("No. `npm test` has not run in this session.");
    expect(stdout).toMatch(
      /Rules that nearly match\n {2}release .*\n {4}"branch": \["release"\] is not met\..*\n\nDecision/,
    );
  });

  test.each([
    [["--stop"], "tested"],
    [["--prompt", "Do it now!"], "polite"],
    [["--tool", "mcp__a__b", "--input", '{"force":true}'], "forced"],
  ])("takes %j", async (args, rule) => {
    expect((await json(createProject({ settings }), ["explain", ...args])).matches).toMatchObject([{ rule }]);
  });
});

describe("check", () => {
  test("passes good settings, and a project without any", async () => {
    expect(await reflexkit(createProject({ settings: [usePnpm] }), ["check"])).toMatchObject({
      exitCode: 0,
      stdout: "No problems. 1 rule in force from .reflex/reflex.json.",
    });
    expect((await reflexkit(createProject(), ["check"])).exitCode).toBe(0);
  });

  test("points at line and column, and flags failed examples, dead rules and a user's setting in a project", async () => {
    const rules = [
      { ...usePnpm, name: "typo", action: "rejct" },
      { ...usePnpm, name: "narrow", command: "npm ci" },
      { name: "dead", on: "read", command: "cat", action: "ask", message: "No." },
    ];
    const settings = `{ "review": { "dailyCalls": 999 }, "rules": [\n${rules.map((rule) => JSON.stringify(rule)).join(",\n")}\n]}`;
    const sandbox = createProject({ settings });
    const { stdout, exitCode } = await reflexkit(sandbox, ["check"]);
    expect(stdout).toMatchInlineSnapshot(`
      ".reflex/reflex.json:2:61  rule typo
        "action" cannot be "rejct". Did you mean "reject"? Rule "typo" is off until then.
      .reflex/reflex.json:3:1  rule narrow
        The rule does not fire on its example "cd web && npm install". Widen the rule, or correct the example.
      .reflex/reflex.json:4:1  rule dead
        The rule can never fire on "read", which has no "command". Use "command" only with "bash".
      .reflex/reflex.json: "review.dailyCalls" has no effect in a project's file. Move it to ~/.config/reflexkit/reflex.json.

      4 problems. 2 rules in force from .reflex/reflex.json."
    `);
    expect(exitCode).toBe(1);
  });
});

describe("rules add", () => {
  test("appends, keeping the comments, the BOM and the line ends, and the rule is then listed", async () => {
    const settings = '\uFEFF{\r\n\t// Ours.\r\n\t"rules": [], // None yet.\r\n}\r\n';
    const sandbox = createProject({ settings });
    expect((await reflexkit(sandbox, ["rules", "add", "-"], { input: JSON.stringify(usePnpm) })).exitCode).toBe(0);
    expect(sandbox.read(FILE)).toMatch(
      /^\uFEFF\{\r\n\t\/\/ Ours\.\r\n\t"rules": \[\r\n\t\t\{.*\], \/\/ None yet\.\r\n\}\r\n$/s,
    );
    expect((await json(sandbox, ["rules"])).rules.at(-1)).toMatchObject({
      name: "use-pnpm",
      fired: 0,
      source: { line: 4 },
    });
  });

  test("creates the project's file or the user's, and --dry-run neither", async () => {
    const sandbox = createProject();
    await reflexkit(sandbox, ["rules", "add", "--dry-run", JSON.stringify(usePnpm)]);
    expect(sandbox.exists(".reflex")).toBe(false);
    await reflexkit(sandbox, ["rules", "add", JSON.stringify(usePnpm)]);
    await reflexkit(sandbox, ["rules", "add", "--user", JSON.stringify({ ...usePnpm, name: "mine" })]);
    expect(JSON.parse(sandbox.read(FILE))).toEqual({ rules: [usePnpm] });
    expect(JSON.parse(sandbox.read("../.config/reflexkit/reflex.json")).rules[0].name).toBe("mine");
  });

  test.each([
    ["a failing example", "[]", { ...usePnpm, command: "yarn add" }, 1, "does not fire on its example"],
    ["an invalid rule", "[]", { ...usePnpm, on: "bsh" }, 1, 'Did you mean "bash"?'],
    ["no rule", "[]", [], 2, "no rule"],
    ["a name that is taken", JSON.stringify([usePnpm]), usePnpm, 2, "use-pnpm is taken (.reflex/reflex.json:1)"],
    ["a broken file", '{ "rules": [', usePnpm, 2, "needs repair first"],
    ["a file that is not UTF-8", Buffer.from("[] // café", "latin1"), usePnpm, 2, "not UTF-8"],
  ])("refuses %s and changes nothing", async (_title, before, rule, code, cause) => {
    const sandbox = createProject({ files: { [FILE]: before } });
    const { all, exitCode } = await reflexkit(sandbox, ["rules", "add", JSON.stringify(rule)], { all: true });
    expect([exitCode, all]).toEqual([code, expect.stringContaining(cause)]);
    expect(sandbox.git("status", "--porcelain")).toBe("");
  });

  test("writes through a link, and from a worktree to the main checkout's file that it uses", async () => {
    const sandbox = createProject();
    sandbox.git("worktree", "add", "-q", "../tree");
    sandbox.write({ "../dotfiles.json": "[]" });
    mkdirSync(join(sandbox.cwd, ".reflex"));
    symlinkSync(join(sandbox.home, "dotfiles.json"), join(sandbox.cwd, FILE));

    await reflexkit(sandbox, ["rules", "add", JSON.stringify(usePnpm)], { cwd: join(sandbox.home, "tree") });
    expect(JSON.parse(sandbox.read("../dotfiles.json"))).toEqual([usePnpm]);
    expect(lstatSync(join(sandbox.cwd, FILE)).isSymbolicLink()).toBe(true);
    expect(sandbox.exists("../tree/.reflex")).toBe(false);
  });
});

test("schema prints a JSON Schema that knows the rules and the plugin's blocks", async () => {
  const { stdout } = await reflexkit(createProject(), ["schema"]);
  expect(JSON.parse(stdout).$schema).toContain("json-schema.org");
  for (const key of ["unless", "stopWaitSeconds", "skill"]) expect(stdout).toContain(`"${key}"`);
});
