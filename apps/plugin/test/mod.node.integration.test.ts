// The Node that the hooks find may be missing, too old, or set up to print.
import { runClaude, startClaude } from "@reflexkit/hook-sdk/testing";
import { expect, test } from "vitest";
import { pathWithoutNode, rule } from "./support/guard.ts";
import { bash, createProject, plugins, reflexkit } from "./support/plugin.ts";

const settings = [rule("never", { pattern: "touch never" }), rule("sure", { pattern: "touch sure", action: "ask" })];
const script = ["touch never", "touch sure", "touch plain"].map(bash);
const made = (sandbox) => ["never", "sure", "plain"].filter(sandbox.exists);
const lines = (text, part) => text.split("\n").filter((line) => line.includes(part));

function preloading(code) {
  const sandbox = createProject({ settings });
  sandbox.write({ "../preload.cjs": code });
  return { sandbox, env: { NODE_OPTIONS: `--require ${sandbox.home}/preload.cjs`, CODEX_REFLECTOR_ENABLED: "0" } };
}
const NODE_18 = `Object.defineProperty(process.versions, "node", { value: "18.20.8" }); delete Array.prototype.toSorted;`;
const tooOld = `needs Node 20.12 or later, but found Node 18.20.8 at ${process.execPath}.`;

test("under Node 18 the mod still guards, and the user is told once which Node was found and which is needed", async () => {
  const { sandbox, env } = preloading(NODE_18);
  const claude = await startClaude({ sandbox, plugins, env, script });
  await claude.send("go");
  expect((await claude.send("/reflex")).answer).toContain(tooOld);
  const { shown } = await claude.close();
  expect(made(sandbox)).toEqual(["plain"]);
  expect(lines(shown, `reflex ${tooOld}`)).toHaveLength(1);
  expect(await reflexkit(sandbox, ["doctor"], { env })).toMatchObject({ exitCode: 1, stderr: `reflexkit ${tooOld}` });
});

test("under Node 18 with mods off, the user is told once that calls are not checked", async () => {
  const { sandbox, env } = preloading(NODE_18);
  const { shown } = await runClaude({ sandbox, mode: "mods-off", plugins, env, script });
  expect(lines(shown, `${tooOld} Tool calls are NOT checked`)).toHaveLength(1);
  expect(shown).not.toContain("permissions");
});

test("without Node the mod still guards, and says so once in place of an error for each hook", async () => {
  const sandbox = createProject({ settings });
  const { shown, events } = await runClaude({ sandbox, plugins, script, env: { PATH: pathWithoutNode(sandbox) } });
  expect(made(sandbox)).toEqual(["plain"]);
  expect(lines(shown, "Node is not on the PATH")).toHaveLength(1);
  expect(events.filter(({ subtype }) => subtype === "hook_response")).toEqual([]);
});

test.each([
  ["mods-off", 'console.log("Tracing is on");'],
  ["mods-off", 'process.on("exit", () => require("fs").writeSync(1, "Tracing is off\\n"));'],
  ["personal", 'require("fs").writeSync(1, "Tracing is on");'],
])("a preloaded module that prints loses no refusal and no answer at Stop: %s, %s", async (mode, code) => {
  const { sandbox, env } = preloading(code);
  const { results, told } = await runClaude({ sandbox, mode, plugins, env, script, prompt: "Do it and reflect" });
  expect(made(sandbox)).toEqual(["plain"]);
  expect(results[0].text).toContain("[never] Heed never.");
  expect(told.at(-1)).toContain("/reflex:reflect");
});
