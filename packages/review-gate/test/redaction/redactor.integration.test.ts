import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fail, filesUnder, numbered, project, textUnder } from "../support/project.ts";

// Values that no pattern would take for secrets.
const ENV = "REGION=plum-orchard\nBUCKET=quince-harbour\n";
const LEAK = /plum|quince/;
const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const everything = (p) => p.prompts.join() + textUnder(p.state);

test("a secrets file is neither sent nor stored, and that is said", async () => {
  const p = project();
  p.write(".env", ENV);
  await p.start();
  await p.edit(".env", `${ENV}MORE=quince-two\n`);
  await p.edit("a.ts", "two\n");
  expect((await p.stop()).forUser).toBe("Review: PASS (1 file). Not covered: .env (withheld as secret).");
  await p.gate().review();
  expect(everything(p)).not.toMatch(LEAK);
});

test.each([
  ["copied", "cp .env notes.txt"],
  ["renamed", "mv .env notes.txt"],
  ["renamed and extended", "mv .env notes.txt; echo 'one more line' >> notes.txt"],
  ["linked", "ln -s .env notes.txt"],
  ["hard-linked", "ln .env notes.txt"],
  ["appended to a source file", "cat .env >> a.ts"],
  ["commented out", "sed 's/^/# /' .env >> a.ts"],
  ["exported", "sed 's/^/export /' .env >> a.ts"],
  ["put in a patch", "diff -u /dev/null .env >> a.ts || true"],
  ["numbered", "cat -n .env >> a.ts"],
  ["quoted in part", "grep REGION .env >> a.ts"],
])("a secrets file that is %s stays private, tracked or ignored, in this turn and the next", async (_, command) => {
  for (const ignore of [".env\n", "none\n"]) {
    const p = project({ ".gitignore": ignore, ".env": ENV, "a.ts": numbered(20) });
    await p.start();
    p.sh(`${command}; echo one > b.ts`);
    await p.stop();
    await p.start();
    p.sh("echo next >> notes.txt; echo next >> a.ts");
    await p.stop();
    expect(p.prompts).toHaveLength(2);
    expect(everything(p)).not.toMatch(LEAK);
  }
});

test.each(["mv", "cp"])("a secrets file that %s takes out of an ignored folder stays private", async (command) => {
  const p = project({ ".gitignore": "local/\nbuild/\n" });
  for (let index = 0; index < 1100; index++) p.write(`build/${index}.o`, "");
  p.write("local/eu/prod.env", ENV);
  await p.start();
  p.sh(`${command} local/eu/prod.env notes.txt`);
  expect((await p.stop()).notCovered).toEqual([{ path: "notes.txt", reason: "withheld as secret" }]);
  expect(everything(p)).not.toMatch(LEAK);
});

test("a secrets file that a command copies in from elsewhere stays private, in the next turn too", async () => {
  const commands = ["cp ../other/.env notes.txt"];
  const p = project(undefined, { commandsOf: async () => commands });
  p.write("../other/.env", ENV);
  await p.start();
  p.sh(commands[0]);
  await p.stop();
  commands.pop();
  await p.start();
  p.sh("echo more >> notes.txt");
  await p.stop();
  expect(everything(p)).not.toMatch(LEAK);
});

test("outside git, a secrets file that is renamed and then edited stays private", async () => {
  const p = project({ ".env": ENV }, { git: false });
  await p.start();
  p.sh("mv .env notes.txt");
  await p.edit("notes.txt", `${ENV}one more line\n`);
  await p.stop();
  expect(everything(p)).not.toMatch(LEAK);
});

test("a copy of a tracked secrets file that the user made is not sent", async () => {
  const p = project({ ".env": ENV });
  p.sh("cp .env notes.txt");
  await p.start();
  p.sh("echo 'one more line' >> notes.txt");
  await p.stop();
  expect(p.prompts.join()).not.toMatch(LEAK);
});

test("an edit through a link, or outside the project, sends nothing", async () => {
  const p = project({ ".env": ENV });
  p.sh("ln -s .env link.txt; ln -s .. up");
  await p.start();
  await p.edit("link.txt", `${ENV}MORE=1\n`);
  await p.edit("up/outside.txt", ENV);
  await p.stop();
  expect(p.prompts).toEqual([]);
});

test("an edit in another repository is not sent, and that is said", async () => {
  const p = project();
  p.sh("git init -q ../other");
  await p.start();
  await p.edit("../other/a.ts", "theirs\n");
  expect((await p.stop()).notCovered).toEqual([{ path: p.path("../other/a.ts"), reason: "outside the project" }]);
  expect(p.prompts).toEqual([]);
});

test("a file that the caller withholds, or fails to decide on, is not sent, nor is its copy", async () => {
  const mayBeSent = async (path) => {
    if (path.endsWith("odd.ts")) throw new Error("broken rule");
    return !path.includes("private");
  };
  const p = project({ "private/plan.md": "buy the plum orchard\n" }, { mayBeSent });
  await p.start();
  p.sh("cp private/plan.md copy.md; echo 'sell the quince' > private/next.md; echo quince-odd > odd.ts; echo x > a.ts");
  expect((await p.stop()).notCovered.map(({ path }) => path).sort()).toEqual(["copy.md", "odd.ts", "private/next.md"]);
  expect(everything(p)).not.toMatch(LEAK);
});

test("a few long lines of a file that the caller withholds are struck from another", async () => {
  const rows = numbered(100, {}, "Ada Quince,the plum orchard,customer number");
  const p = project({ "private.csv": rows, "a.ts": numbered(20) }, { mayBeSent: (path) => !path.endsWith(".csv") });
  await p.start();
  p.sh("head -2 private.csv >> a.ts");
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["+[withheld]", "+[withheld]"] });
});

test("a withheld file that is moved out of a folder that is never reviewed stays private", async () => {
  const p = project({ "docs/prod.env": ENV }, { settings: { ignore: ["docs"] } });
  await p.start();
  p.sh("git mv docs/prod.env notes.txt");
  await p.stop();
  expect(p.prompts).toEqual([]);
});

test("a password that is a plain word is struck where it is a string, unless it is a usual one", async () => {
  const p = project({ ".env": "DB_PASSWORD=quincetree\nTEST_PASSWORD=postgres\n" });
  await p.start();
  p.write("a.ts", 'connect("postgres", "quincetree");\n');
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ['+connect("postgres", "[masked]");'] });
});

test("secrets are masked in diffs, requests, instructions and state, and ordinary code is not", async () => {
  const p = project({ ".env": "APP_KEY=zebra4711fish\n" }, { settings: { instructions: `Use ${TOKEN}.` } });
  p.write("mine.ts", `${TOKEN}\n`);
  await p.start("one", `Use ${TOKEN}`);
  await p.edit("a.ts", `use("${TOKEN}", "zebra4711fish");\nconst token = await getToken(user);\n`);
  p.replies.push(fail("a.ts", `${TOKEN} is hard-coded.`));
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ['+use("[masked]", "[masked]");', "+const token = await getToken(user);"] });
  expect(everything(p)).not.toContain(TOKEN);
});

test("a private key is masked when the diff shows only its middle", async () => {
  const body = numbered(40, {}, "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7").replaceAll(" ", "");
  const key = `-----BEGIN PRIVATE KEY-----\n${body}-----END PRIVATE KEY-----\n`;
  const p = project({ "a.ts": `${key}one\n` });
  await p.start();
  p.write("a.ts", `${key}two\n`);
  await p.stop();
  expect(p.sent()).toEqual({ "a.ts": ["-one", "+two"] });
  expect(p.prompts[0]).not.toContain("MIIE");
});

test.each([
  ["committed", "git add .; git commit -qm more"],
  ["uncommitted", "true"],
])(
  "a changed line shows as changed when both sides are masked, and an unchanged one does not (%s)",
  async (_, setup) => {
    const code = (password) => `const password = "${password}";\nconst apiKey = "${TOKEN}";\nrun();\n`;
    const p = project();
    p.write("db.ts", code("first-Xq7!mango"));
    p.sh(setup);
    await p.start();
    p.write("db.ts", code("other-Zr8!melon"));
    expect((await p.stop()).forUser).toBe("Review: PASS (1 file).");
    expect(p.sent()).toEqual({ "db.ts": ['-const password = "[masked]";', '+const password = "[masked]";'] });
    expect(everything(p)).not.toMatch(/mango|melon|ghp_/);
  },
);

test("a secrets file's values are masked in the agent's last message and in its answer to a finding", async () => {
  const p = project({ ".env": ENV, "a.ts": "one\n" });
  await p.start();
  p.write("a.ts", "two\n");
  p.replies.push(fail(), fail());
  await p.session().stop({ lastMessage: "It now deploys to plum-orchard." });
  await p.session().stop({ lastMessage: "No, quince-harbour has no lock." });
  expect(p.prompts.join()).toMatch(/deploys to \[masked\].*No, \[masked\] has/s);
  expect(everything(p)).not.toMatch(LEAK);
});

test("snapshots are private to the user, and old ones are removed", async () => {
  const p = project();
  const folder = join(p.state, "snapshots");
  p.write("a.ts", "user\n");
  await p.start();
  const [snapshot] = filesUnder(folder);
  expect([folder, snapshot].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  utimesSync(snapshot, 0, 0);
  await p.stop();
  expect(filesUnder(folder)).toEqual([]);
});
