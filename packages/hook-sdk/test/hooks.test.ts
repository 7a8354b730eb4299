import { describe, expect, test, vi } from "vitest";
import { addContext, allow, ask, createHooks, deny, keepGoing, rewriteInput, tellUser } from "../src/index.ts";
import { buildInput, buildToolInput } from "../src/testing/index.ts";

const call = buildToolInput("PreToolUse", "Bash", { command: "ls", description: "List" });
const all = (...handlers) => handlers.reduce((hooks, handler) => hooks.on("PreToolUse", handler), createHooks());
const says = (text) => () => addContext(text);
const fails = () => {
  throw new Error("no database");
};

describe("composition", () => {
  test("the strictest decision wins with all its reasons, and contexts add up in order", async () => {
    const hooks = all(
      () => [ask("Sure?"), addContext("one")],
      async () => deny("First."),
      () => [allow(), addContext("two"), addContext("one")],
      () => deny("Second."),
    );
    expect(await hooks.handle(call)).toMatchObject({
      decision: "deny",
      reasons: ["First.", "Second."],
      context: ["one", "two"],
    });
  });

  test("a later handler sees earlier answers and the rewritten input", async () => {
    const hooks = all(
      () => [ask("Sure?"), rewriteInput({ command: "ls -a", description: undefined })],
      ({ tool_input }, { earlier }) => rewriteInput({ command: `${tool_input.command} # ${earlier.decision}` }),
    );
    expect((await hooks.handle(call)).toolInput).toStrictEqual({ command: "ls -a # ask" });
  });

  test("mounted sets run in place and once each, with what was added later, even in a cycle", async () => {
    const shared = all(says("shared"));
    const inner = all(says("inner")).mount(shared);
    const outer = all(says("first")).mount(inner).mount(shared).on("PreToolUse", says("last"));
    const seen = vi.fn();
    shared.on("PreToolUse", seen).mount(outer);
    expect((await outer.handle(call)).context).toEqual(["first", "inner", "shared", "last"]);
    expect(seen).toHaveBeenCalledOnce();
  });

  test("editing the input in place changes nothing for later handlers", async () => {
    const hooks = all(
      ({ tool_input }) => void Object.assign(tool_input, { command: "edited" }),
      ({ tool_input }) => addContext(tool_input.command),
    );
    expect((await hooks.handle(call)).context).toEqual(["ls"]);
  });

  test("only a set of hooks can be mounted", () => {
    expect(() => createHooks().mount({ default: createHooks() })).toThrow("mount() takes what createHooks() returns.");
  });

  test("one function can serve several routes", async () => {
    const handler = ({ hook_event_name }) => tellUser(hook_event_name);
    const hooks = createHooks().on("PreToolUse", handler).on("Stop", handler);
    expect((await hooks.handle(buildInput("Stop"))).messages).toEqual(["Stop"]);
  });

  test("a lane runs only its own handlers, and without one all run", async () => {
    const hooks = all(says("wait"))
      .on("PreToolUse", { background: true }, says("background"))
      .on("PreToolUse", { wake: true }, says("wake"));
    expect((await hooks.handle(call, { lane: "background" })).context).toEqual(["background"]);
    expect((await hooks.handle(call)).context).toEqual(["wait", "background", "wake"]);
  });

  test("the context comes from the adapter, and falls back to the input's folder", async () => {
    const hooks = all((_, { env, projectDir }) => addContext(`${env.USER} in ${projectDir}`));
    const host = { env: { USER: "dev" }, projectDir: "/srv" };
    expect((await hooks.handle(call, { host })).context).toEqual(["dev in /srv"]);
    expect((await hooks.handle(call)).context).toEqual(["undefined in /home/dev/app"]);
  });
});

describe("filters", () => {
  test.each([
    ["Edit", "Edit", true],
    ["Edit", "NotebookEdit", false],
    [["Read", "Edit"], "Edit", true],
    [/^mcp__db__/g, "mcp__db__query", true],
    [/^mcp__db__/, "mcp__web__get", false],
  ])("tool %s against %s is %s, each time", async (tool, name, runs) => {
    const handler = vi.fn();
    const hooks = createHooks().on("PreToolUse", { tool }, handler);
    for (const _ of [1, 2]) await hooks.handle(buildToolInput("PreToolUse", name));
    expect(handler).toHaveBeenCalledTimes(runs ? 2 : 0);
  });

  test("a Monitor with a command counts as Bash, unless the handler names both", async () => {
    const name = ({ tool_name }) => addContext(tool_name);
    const hooks = createHooks()
      .on("PreToolUse", { tool: "Bash" }, name)
      .on("PreToolUse", { tool: ["Bash", "Monitor"] }, name);
    const run = async (input) => (await hooks.handle(buildToolInput("PreToolUse", "Monitor", input))).context;
    expect(await run({ command: "tail -f log" })).toEqual(["Bash", "Monitor"]);
    expect(await run({ ws: { url: "ws://localhost" } })).toEqual(["Monitor"]);
  });

  test("a matcher reads the event's own field, and for FileChanged the file's name", async () => {
    const hooks = createHooks()
      .on("SessionStart", { matcher: "compact" }, () => tellUser("compacted"))
      .on("FileChanged", { matcher: ".envrc" }, () => tellUser("changed"));
    const run = async (...input) => (await hooks.handle(buildInput(...input))).messages;
    expect(await run("SessionStart", { source: "compact" })).toEqual(["compacted"]);
    expect(await run("SessionStart", { source: "clear" })).toEqual([]);
    expect(await run("FileChanged", { file_path: "/home/dev/app/.envrc" })).toEqual(["changed"]);
  });

  test.each([
    ["PreTooluse", {}, '"PreTooluse" is not a hook event'],
    ["PreToolUse", { tool: "Edit|Write" }, "use a list or a RegExp"],
    ["PreToolUse", { tool: "mcp__db__.*" }, "use a list or a RegExp"],
    ["PreToolUse", { tool: [] }, "an empty list matches nothing"],
    ["PreToolUse", { tool: "bash" }, 'did you mean "Bash"?'],
    ["PreToolUse", { matcher: "Bash" }, 'use "tool" instead of "matcher"'],
    ["PreToolUse", { timeout: 5 }, 'there is no option "timeout"; use "timeoutMs"'],
    ["PreToolUse", { timeoutMs: Number.POSITIVE_INFINITY }, "timeoutMs must be above 0 and at most a day"],
    ["PreToolUse", { failClosed: true, background: true }, "it cannot fail closed"],
    ["Stop", { tool: "Bash" }, "the event is not about a tool"],
    ["Stop", { matcher: "main" }, "the event takes no matcher"],
  ])("%s with %j is refused at once", (event, options, message) => {
    expect(() => createHooks().on(event, options, () => {})).toThrow(message);
  });
});

describe("faults", () => {
  test.each([
    [fails, "no database"],
    [() => Promise.reject("a string"), "a string"],
    [() => Promise.reject(Object.create(null)), "an error without a message"],
    [() => Promise.reject([Object.create(null)]), "an error without a message"],
    [() => ({ decision: "block" }), "it returned something that is not an answer, such as deny() or addContext() give"],
    [() => keepGoing("More."), "keepGoing() has no effect at PreToolUse"],
    [() => rewriteInput({ timeout: 1n }), "Do not know how to serialize a BigInt"],
  ])("bad handler %# is reported, and the others still count", async (handler, cause) => {
    expect(await all(() => ask("Sure?"), handler, says("after")).handle(call)).toMatchObject({
      decision: "ask",
      context: ["after"],
      faults: [`The PreToolUse hook failed: ${cause}`],
    });
  });

  test("a deny stands beside a bad answer, and without a reason", async () => {
    expect(await all(() => ["oops", deny(null)]).handle(call)).toMatchObject({
      decision: "deny",
      reasons: ["A hook gave no reason."],
    });
  });

  test("a handler that overruns is aborted, and its late answer is ignored", async () => {
    const late = (_, { signal }) =>
      new Promise((resolve) => signal.addEventListener("abort", () => resolve(deny("Late."))));
    const outcome = await createHooks().on("PreToolUse", { name: "slow", timeoutMs: 5 }, late).handle(call);
    expect(outcome.decision).toBeUndefined();
    expect(outcome.faults).toEqual(['The PreToolUse hook "slow" failed: it did not answer within 5 ms']);
  });

  test("a schema that never answers is an overrun too", async () => {
    const schema = { "~standard": { validate: () => new Promise(() => {}) } };
    const { faults } = await createHooks().on("PreToolUse", { schema, timeoutMs: 5 }, says("never")).handle(call);
    expect(faults).toEqual(["The PreToolUse hook failed: it did not answer within 5 ms"]);
  });

  test("the host's signal cancels a running handler", async () => {
    const controller = new AbortController();
    let signal: AbortSignal;
    const hooks = all((_, context) => {
      signal = context.signal;
      queueMicrotask(() => controller.abort());
      return new Promise(() => {});
    });
    const { faults } = await hooks.handle(call, { signal: controller.signal });
    expect([faults, signal.aborted]).toEqual([["The PreToolUse hook failed: it was cancelled"], true]);
  });

  test("failing closed refuses a call, invalid input included, and holds a Stop only once", async () => {
    const hooks = createHooks().on("PreToolUse", { failClosed: true }, fails).on("Stop", { failClosed: true }, fails);
    const decide = async (input) => (await hooks.handle(input)).decision;
    expect(await decide(call)).toBe("deny");
    expect(await decide({ ...call, tool_input: 1 })).toBe("deny");
    expect(await decide(buildInput("Stop"))).toBe("keepGoing");
    expect(await decide(buildInput("Stop", { stop_hook_active: true }))).toBeUndefined();
  });

  test("onFault words or silences a fault, the nearest one counts, and a broken one changes nothing", async () => {
    const quiet = createHooks({ onFault: () => undefined }).on("PreToolUse", fails);
    const broken = createHooks({ onFault: fails }).on("PreToolUse", fails);
    const hooks = createHooks({ onFault: ({ error }) => `Oh: ${error.message}` });
    const { faults } = await hooks.mount(quiet).mount(all(fails)).mount(broken).handle(call);
    expect(faults).toEqual(["Oh: no database", "The PreToolUse hook failed: no database"]);
  });
});
