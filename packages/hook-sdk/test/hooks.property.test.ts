import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as sdk from "../src/index.ts";
import { toCommandOutput } from "../src/protocol/command.ts";
import { toEntries } from "../src/protocol/entries.ts";
import { eventInputs } from "../src/protocol/inputs.ts";
import { buildInput, buildToolInput } from "../src/testing/index.ts";

const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("x".repeat(10_001), null, undefined, 0, {}));
const key = fc.constantFrom(
  "command",
  "systemMessage",
  "decision",
  "hookSpecificOutput",
  "permissionDecision",
  "async",
);
const fields = fc.dictionary(key, fc.anything({ withBigInt: true, maxDepth: 2 }));
const answer = fc.oneof(
  fc
    .tuple(fc.constantFrom(sdk.ask, sdk.addContext, sdk.tellUser, sdk.keepGoing, sdk.notify), text)
    .map(([make, value]) => make(value)),
  fc.tuple(fc.constantFrom(sdk.rewriteInput, sdk.setFields, sdk.rawOutput), fields).map(([make, value]) => make(value)),
  fc.constantFrom(sdk.allow(), sdk.defer()),
  fc.anything({ maxDepth: 1 }),
);
const handler = fc.oneof(
  fc.array(answer, { maxLength: 4 }).map((reply) => () => reply),
  fc.anything({ withNullPrototype: true }).map((error) => () => Promise.reject(error)),
);

test("no other handler, whatever it returns or throws, can lose a deny", async () => {
  const others = fc.array(handler, { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(others, text, others, async (before, reason, after) => {
      const hooks = sdk.createHooks();
      for (const one of [...before, () => sdk.deny(reason), ...after]) hooks.on("PreToolUse", one);
      const { stdout, exitCode } = toCommandOutput(await hooks.handle(buildInput("PreToolUse")));
      const { hookSpecificOutput, ...rest } = JSON.parse(stdout);
      const { hookEventName, permissionDecision, ...texts } = hookSpecificOutput;
      expect([exitCode, hookEventName, permissionDecision]).toEqual([0, "PreToolUse", "deny"]);
      expect(Object.values({ ...rest, ...texts }).filter((value) => typeof value !== "string")).toEqual([]);
    }),
  );
});

test("an input with any field changed either reaches the handler or is reported", async () => {
  const inputs = fc.constantFrom(...Object.keys(eventInputs).map((event) => buildInput(event)));
  await fc.assert(
    fc.asyncProperty(inputs, fc.nat(), fc.jsonValue(), async (input, pick, value) => {
      const keys = [...Object.keys(input).filter((name) => name !== "hook_event_name"), "effort", "background_tasks"];
      let runs = 0;
      const hooks = sdk.createHooks().on(input.hook_event_name, () => void runs++);
      const { faults } = await hooks.handle({ ...input, [keys[pick % keys.length]]: value });
      expect(runs + faults.filter((fault) => fault.includes("its input is not valid")).length).toBe(1);
    }),
  );
});

test("the host's matcher lets through every tool that a handler wants", async () => {
  const name = fc.stringMatching(/^[ab_.+$()[\]\\ ,-]{1,3}$/);
  const filter = fc.oneof(name, fc.array(name, { minLength: 1 }), fc.constantFrom(/^a/, /b$/i, /(a)\1/, /a|_/, /a.b/s));
  await fc.assert(
    fc.asyncProperty(fc.array(filter, { minLength: 1, maxLength: 4 }), name, async (filters, other) => {
      const hooks = sdk.createHooks();
      for (const tool of filters) hooks.on("PreToolUse", { tool }, () => sdk.deny("No."));
      const [{ matcher = "" }] = toEntries(hooks.routes);
      for (const tool of [other, other.toUpperCase(), ...filters.flat().filter((one) => typeof one === "string")]) {
        const passes = /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(tool) : new RegExp(matcher).test(tool);
        if ((await hooks.handle(buildToolInput("PreToolUse", tool))).decision) expect(passes).toBe(true);
      }
    }),
  );
});

test("a cwd that cannot be turned into text is reported as invalid input", async () => {
  const hooks = sdk.createHooks().on("Stop", ({ cwd }) => sdk.tellUser(cwd));
  const { faults } = await hooks.handle({ ...buildInput("Stop"), cwd: { toString: null } });
  expect(faults).toEqual([expect.stringContaining("its input is not valid")]);
});
