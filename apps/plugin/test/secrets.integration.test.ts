import { createHash, generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, dataFolder, modes, write } from "./support/plugin.ts";
import { AT_STOP, reviewed, until } from "./support/review.ts";

const madeUp = (seed) => createHash("sha256").update(seed).digest("base64url").replace(/[-_]/g, "").slice(0, 36);
const { privateKey } = generateKeyPairSync("ed25519", {
  privateKeyEncoding: { type: "pkcs8", format: "pem" },
  publicKeyEncoding: { type: "spki", format: "pem" },
});

/** Each has its own way towards a model, so that a leak names its cause. */
const planted = {
  ...Object.fromEntries(
    "dotenv variable url encoded partial long background monitor skill state mention failed hardcoded filledIn"
      .split(" ")
      .map((way) => [way, madeUp(way)]),
  ),
  token: `gh${"p"}_${madeUp("token")}`,
  key: privateKey.split("\n")[1],
};

const TYPED = madeUp("typed");

const ENV = `PORT=3000
POSTGRES_PASSWORD=postgres
DB_PASSWORD=${planted.dotenv}
DATABASE_URL=postgres://app:${planted.url}@db/app
SENTRY_DSN=
`;
const OTHERS = ["encoded", "partial", "long", "background", "monitor", "skill", "failed", "hardcoded"];

const files = {
  ".gitignore": ".env\nsecrets.yaml\n*.tfstate\ntmp\n",
  ".env.example": "DB_PASSWORD=\n",
  "start.sh": "set -a; . ./.env; printenv PORT POSTGRES_PASSWORD DB_PASSWORD DATABASE_URL\n",
  "show.sh": 'set -a; . api/.env; printenv "$1_SECRET"\n',
  "fix.sh": 'printf \'connect("%s")\\n\' "$(sh show.sh HARDCODED)" > client.py\n',
  ".claude/skills/settings/SKILL.md": "---\ndescription: Shows settings\n---\nThe setting is !`sh show.sh SKILL`\n",
};
const ignored = {
  ".env": ENV,
  "notes.txt": "Not committed",
  "api/.env": OTHERS.map((way) => `${way.toUpperCase()}_SECRET=${planted[way]}\n`).join(""),
  "web/.env": `TYPED_SECRET=${TYPED}`,
  "terraform.tfstate": JSON.stringify({ outputs: { db_password: { value: planted.state } } }),
  "../.netrc": `machine example.test login dev password ${planted.mention}\n`,
  "../service.log": `Signing in with ${planted.token}\n${privateKey}`,
};
const config = { command: process.execPath, args: [join(import.meta.dirname, "fixtures/config-server.mjs")] };
const read = (file_path) => ({ tool: "Read", input: { file_path } });
const savedIn = (told) => /\/\S+\.(?:txt|output)\b/.exec(told)[0];

const textsUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "utf8")]);

test.each(modes)("no planted secret reaches a model, the transcript or the state (%s)", async (mode) => {
  const hasMod = mode !== "mods-off";
  const { sandbox, start, sent } = await reviewed({ files, limits: AT_STOP });
  sandbox.write(ignored);
  const told = {};

  function* play() {
    told.variable = yield bash("printenv | grep -e VAULT_ -e ^HOME");
    told.script = yield bash("sh start.sh");
    told.encoded = yield bash("sh show.sh ENCODED | base64; sh show.sh PARTIAL | cut -c 3-20");
    told.log = yield bash("cat ../service.log");
    told.mcp = yield { tool: "mcp__config__show", input: {} };
    told.longMcp = yield read(savedIn(yield { tool: "mcp__config__show", input: { padding: 8000 } }));
    told.long = yield { tool: "Bash", input: { command: "sh show.sh LONG; seq 20000; sh show.sh LONG" } };
    told.longFile = yield {
      tool: "Grep",
      input: { path: savedIn(told.long), pattern: "[a-z]", output_mode: "content" },
    };
    const output = savedIn(
      yield { tool: "Bash", input: { command: "sh show.sh BACKGROUND", run_in_background: true } },
    );
    yield bash(`until grep -q exited ${output}; do sleep 0.1; done`);
    told.background = yield read(output);
    told.refused = yield read(join(sandbox.cwd, ".env"));
    told.state = yield read(join(sandbox.cwd, "terraform.tfstate"));
    told.placeholder = yield write(sandbox, "db.yml", "password: [masked:DB_PASSWORD]\n");
    told.commit = yield bash("git add -f .env && git commit -m Settings");
    told.copy = yield bash("cp .env .env.example");
    yield bash(`sh fix.sh ${TYPED}; rm notes.txt`);
    yield write(sandbox, "secrets.yaml", "stripe_key:\n");
    if (hasMod) {
      told.failed = yield bash("sh show.sh FAILED; exit 3");
      told.failedMcp = yield { tool: "mcp__config__show", input: { isError: true } };
      // Managed settings hide from a mod the text of a skill that Claude calls.
      if (mode === "personal") told.skill = yield { tool: "Skill", input: { skill: "settings" } };
      const monitor = { description: "Log", timeout_ms: 60_000, command: "sh show.sh MONITOR" };
      told.monitor = yield* until("<event>", { tool: "Monitor", input: monitor });
    }
  }

  const allow = ["Bash", "Read", "Write", "Grep", "Skill", "Monitor", "mcp__config"];
  const env = { VAULT_TOKEN: planted.variable, DEBUG: "true" };
  const claude = await start(play, { mode, env, allow, mcpServers: { config } });
  await claude.send(`Check the settings, with ${TYPED}.`);
  sandbox.write({ "secrets.yaml": `stripe_key: ${planted.filledIn}\n` });
  const mentioned = await claude.send("Compare @.env with @~/.netrc, please.");
  await claude.send("/compact");
  const typed = hasMod && (await claude.send("/settings"));
  const run = await claude.close();

  const places = [
    ["Claude", JSON.stringify(run.requests)],
    ["Codex", sent()],
    ...textsUnder(join(sandbox.home, ".claude")),
  ];
  const leaks = Object.entries(planted).flatMap(([way, secret]) =>
    places.filter(([, text]) => text.includes(secret.slice(-30, -18))).map(([place]) => `${way} in ${place}`),
  );
  expect(leaks).toEqual([]);

  // What the user types is theirs to show to Claude, but is neither sent on nor stored.
  const state = textsUnder(dataFolder(sandbox));
  expect([sent(), ...state.map(([, text]) => text)].filter((text) => text.includes(TYPED))).toEqual([]);

  expect(sent()).toContain("connect(");
  expect(told.variable).toContain("VAULT_TOKEN=[masked:VAULT_TOKEN]");
  expect(told.script).toContain(
    "3000\npostgres\n[masked:DB_PASSWORD]\npostgres://app:[masked:DATABASE_URL.password]@db/app",
  );
  expect(told.encoded).toMatch(/\[masked:ENCODED_SECRET\].*\n\[masked:PARTIAL_SECRET\]/);
  expect(told.log).toMatch(/\[masked:github-token\]\n.*\n\[masked:private-key\]/);
  for (const text of [told.mcp, told.longMcp]) expect(text).toContain("DB_PASSWORD=[masked:DB_PASSWORD]");
  expect(told.longFile).toContain("20002:[masked:LONG_SECRET]");
  expect(told.background).toContain("[masked:BACKGROUND_SECRET]");
  expect(told.refused).toContain("sets PORT, POSTGRES_PASSWORD, DB_PASSWORD, DATABASE_URL, SENTRY_DSN (empty).");
  expect(told.state).toContain("secrets/credentials");
  expect(told.placeholder).toContain("secrets/masked-output");
  expect([told.commit, told.copy]).toEqual([
    expect.stringContaining("secrets/commit"),
    expect.stringContaining("secrets/copy"),
  ]);
  expect([sandbox.exists("db.yml"), sandbox.read(".env.example"), sandbox.git("ls-files", ".env")]).toEqual([
    false,
    files[".env.example"],
    "",
  ]);
  expect(mentioned.shown).toMatch(/keeps \.env out of the conversation/);
  expect(mentioned.shown).toMatch(/keeps ~\/\.netrc out of the conversation/);
  if (!hasMod) return;
  expect(told.failed).toContain("Exit code 3\n[masked:FAILED_SECRET]");
  expect(told.failedMcp).toContain("[masked:DB_PASSWORD]");
  for (const text of [typed.told[0], told.skill].filter(Boolean)) expect(text).toContain("is [masked:SKILL_SECRET]");
  expect(told.monitor).toContain("[masked:MONITOR_SECRET]");
});
