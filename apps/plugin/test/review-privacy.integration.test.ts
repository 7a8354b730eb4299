import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { bash, dataFolder, write } from "./support/plugin.ts";
import { AT_STOP, EAGER, eventually, mcpServers, reviewed, think, times, until } from "./support/review.ts";

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const NOTICE = "Changed code goes to your Codex provider";

test("No secret reaches Codex or the state by any of the five ways, and the summary survives compaction", async () => {
  const rules = [{ name: "no-notes", on: "read", pattern: "notes/.*", action: "reject", message: "Private." }];
  const { sandbox, codex, start, sent } = await reviewed({ limits: EAGER, settings: { rules } });
  const code = `const token = await getToken(user);\nconst url = "postgres://app:hunter2pass@db/app";\n`;
  const claude = await start(
    function* () {
      yield write(sandbox, ".env", "PLAIN_WORD=zebra-crossing-77\nAPI_KEY=okapi-4711\n");
      yield write(sandbox, "notes/plan.txt", "We buy the giraffe company in March\n");
      yield* until("opinion-0.", write(sandbox, "a.ts", code));
      yield think(`Use ${TOKEN} and okapi-4711, zebra-crossing-77 for the deploy.`);
      yield* until("opinion-2.", bash(`echo denied for ${TOKEN}; exit 1`));
      yield "We decided on Postgres; the key is zebra-crossing-77.";
    },
    { mcpServers },
  );
  await claude.send(`Deploy with ${TOKEN}`);
  await claude.send("/compact");
  const after = await claude.send("Go on");

  expect(codex.requests).toHaveLength(5);
  expect(sent()).toContain("const token = await getToken(user);");
  expect(codex.requests[4].prompt).toMatch(/decisions.*open problems.*key paths.*We decided on Postgres/s);
  expect(times("opinion-4.", after.told)).toBe(1);
  const secrets = [TOKEN, "hunter2pass", "zebra-crossing", "okapi", "giraffe"];
  expect(secrets.filter((secret) => sent().includes(secret))).toEqual([]);
  const stored = spawnSync("grep", ["-rlE", secrets.join("|"), dataFolder(sandbox)], { encoding: "utf8" });
  expect([stored.status, stored.stdout]).toEqual([1, ""]);
});

test("The first start says what leaves the machine and how to turn that off, and later starts do not", async () => {
  const { sandbox, run } = await reviewed();
  const said = async (more?) =>
    JSON.stringify(
      (await run([], more)).events.filter(({ subtype }) => subtype === "hook_response").map(({ stdout }) => stdout),
    );
  expect(await said({ env: { PATH: sandbox.env().PATH } })).not.toContain(NOTICE);
  const first = await said();
  expect(times(NOTICE, first)).toBe(1);
  expect(first).toContain("~/.config/reflexkit/reflex.json for yourself, or in .reflex/reflex.json for a project");
  expect(await said()).not.toContain(NOTICE);
});

test.for([
  ["CODEX_REFLECTOR_ENABLED=0", {}, { CODEX_REFLECTOR_ENABLED: "0" }],
  ["the project's opt-out", { settings: { review: { enabled: false } } }, {}],
  ["a settings file that does not parse", { settings: '{ "review": { "enabled": fal' }, {}],
])("With %s, none of the five is sent", async ([, project, env]) => {
  const { sandbox, codex, start } = await reviewed({ limits: EAGER, ...project });
  const steps = [write(sandbox, "a.ts", "BUG(a.ts)\n"), bash("ls missing"), think("Hm.")];
  const claude = await start(steps, { mcpServers, env });
  expect((await claude.send("Go")).told).toHaveLength(4);
  await claude.send("/compact");
  expect(JSON.stringify((await claude.close()).events)).not.toContain(NOTICE);
  expect(codex.requests).toEqual([]);
});

test("The opt-out and `read` rules of a project below the start folder keep its files back", async () => {
  const rule = { name: "no-notes", on: "read", pattern: "notes/.*", action: "reject", message: "Private." };
  const files = {
    "closed/.reflex/reflex.json": JSON.stringify({ review: { enabled: false } }),
    "closed/deep/a.ts": "private-code\n",
    "open/.reflex/reflex.json": JSON.stringify([rule]),
    "open/notes/plan.txt": "private-plan\n",
  };
  const { start, sent } = await reviewed({ limits: AT_STOP, files });
  const claude = await start([
    bash("echo more | tee -a */*/a.ts */*/plan.txt; echo public-code > open/b.ts"),
    bash("cd closed"),
    bash("echo private-output"),
  ]);
  expect((await claude.send("Go")).shown).toMatch(/\(1 file\)\. Not covered: closed\/deep\/a\.ts.*open\/notes/);
  await claude.send("/compact");
  expect(sent()).toMatch(/public-code.*The conversation/s);
  expect(sent()).not.toContain("private-");
});

test("An opt-out also stops a background review that was already waiting", async () => {
  const { sandbox, codex, gate, run } = await reviewed({ limits: { ...EAGER, maxConcurrent: 1 } });
  const slot = Promise.withResolvers();
  codex.script = () => slot.promise;
  await run(async function* () {
    yield bash("ls missing");
    await codex.request(0);
    yield write(sandbox, "a.ts", "private\n");
    await eventually(async () => (await gate.status()).running).toBe(1);
    sandbox.write({ ".reflex/reflex.json": JSON.stringify({ review: { enabled: false } }) });
    slot.resolve("No such folder.");
    await eventually(async () => (await gate.status()).running).toBe(0);
  });
  expect(codex.requests).toHaveLength(1);
});
