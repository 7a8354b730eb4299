import { expect, test } from "vitest";
import { tokens } from "../../../secrets/test/samples.ts";
import { excerptTranscript, type ToolCall, type TranscriptEntry } from "../../src/privacy/transcript.ts";

const user = (text: string): TranscriptEntry => ({ kind: "user", text });
const assistant = (text: string): TranscriptEntry => ({ kind: "assistant", text });
const tool = (name: string, input: unknown, result?: string): ToolCall => ({ kind: "tool", name, input, result });
const read = (result: string) => tool("Read", { file_path: "/app/private.txt" }, result);
const isWithheld = async ({ input }: ToolCall) => JSON.stringify(input).includes("private.txt");
const excerpt = (entries: TranscriptEntry[], maxChars = 10_000) => excerptTranscript(entries, { maxChars, isWithheld });

test("prompts, replies and calls are shown in order, with secrets masked", async () => {
  const entries = [
    user("Fix the login."),
    tool("Bash", { command: "mysql -pletmein app", timeout: 5 }, "ERROR 1045"),
    tool("MultiEdit", { edits: [{ new_string: 'password = "abc"' }] }),
    assistant("Done."),
  ];
  expect(await excerpt(entries)).toBe(
    'User: Fix the login.\n\nTool Bash: command: mysql -p[masked] app\ntimeout: 5\nResult: ERROR 1045\n\nTool MultiEdit: new_string: password = "[masked]"\n\nAssistant: Done.',
  );
});

test("an empty transcript gives an empty excerpt", async () => {
  expect(await excerpt([])).toBe("");
});

test("a withheld call shows neither its input nor its result", async () => {
  const write = tool("Write", { file_path: "private.txt", content: "plum" }, "Wrote plum");
  expect(await excerpt([write, read("pear")])).toBe("Tool Write: [withheld]\n\nTool Read: [withheld]");
});

test("a call is withheld when the predicate throws", async () => {
  const options = { maxChars: 100, isWithheld: () => Promise.reject(new Error("no rules")) };
  expect(await excerptTranscript([tool("Read", {}, "plum")], options)).toBe("Tool Read: [withheld]");
});

test.each([
  ["     1\tREGION=moonbase\n     2\tDEBUG=true", "REGION is «moonbase» and DEBUG is true."],
  ["1→WORD='tr0ub4dor&3!'", "It is `«tr0ub4dor&3!»`."],
  ["WORD=moonbase # staging", "Try «MOONBASE»."],
  ["WORD=moonbase", "I ran login -«pmoonbase»."],
  ["WORD=moonbase", String.raw`It printed "a\«nmoonbase»".`],
  ["ID=q7Zp4Lm9Xw2Rt8Vb", "It starts with «q7Zp4Lm9»… and ends in …«2Rt8Vb»."],
  ["DB=postgres://app:moonbase@db.corp.example/app", "Log in with «moonbase» at «db.corp.example»."],
  ['{"owner":"plum","nested":{"code":4821}}', "The owner is «plum», with code «4821»."],
  ["moonbase\n", "The file says «moonbase»."],
  ["name,salary\nAda Byron,185000", "«Ada Byron» earns «185000»."],
  ["We will buy Initech in March for $4.2M.", "They plan to «buy Initech in March»."],
  ["We will buy Initech in March for $4.2M.", "The target is «Initech», at «$4.2M»."],
  ["<db><host>moonbase</host></db>", "The host is «moonbase»."],
  ["СЛОВО=пароль", "Это «пароль»."],
  ["The plan is in the drawer.", "The test is in src."],
])("what came from the withheld %j is masked in Claude's words", async (content, said) => {
  expect(await excerpt([read(content), assistant(said.replace(/[«»]/g, ""))])).toBe(
    `Tool Read: [withheld]\n\nAssistant: ${said.replace(/«[^»]*»/g, "[masked]")}`,
  );
});

test("a withheld value is masked in other calls, their results and earlier prompts", async () => {
  const entries = [
    user("Is it moonbase?"),
    read("HOST=moonbase"),
    tool("Bash", { command: "ping moonbase" }, "moonbase: up"),
  ];
  expect(await excerpt(entries)).toBe(
    "User: Is it [masked]?\n\nTool Read: [withheld]\n\nTool Bash: command: ping [masked]\nResult: [masked]: up",
  );
});

test.each([
  tool("Write", { file_path: "private.txt", content: "HOST=moonbase" }),
  tool("Edit", { file_path: "private.txt", old_string: "moonbase", new_string: "" }),
  tool("Bash", { command: "echo HOST=moonbase >> private.txt && npm run test" }),
])("a value that $name put in a withheld file is masked too", async (call) => {
  expect(await excerpt([call, assistant("I set moonbase in private.txt; npm run test passes.")])).toBe(
    `Tool ${call.name}: [withheld]\n\nAssistant: I set [masked] in private.txt; npm run test passes.`,
  );
});

test("a secret that one entry gives away by its name is masked where it stands alone", async () => {
  expect(await excerpt([tool("Bash", { command: "env" }, "DB_PASSWORD=hunter2"), assistant("Trying hunter2.")])).toBe(
    "Tool Bash: command: env\nResult: DB_PASSWORD=[masked]\n\nAssistant: Trying [masked].",
  );
});

test("the newest entries are kept, and values from those left out are still masked", async () => {
  const entries = [read("HOST=moonbase"), user("x".repeat(500)), assistant("It is moonbase.")];
  expect(await excerpt(entries, 100)).toBe("[earlier entries left out]\n\nAssistant: It is [masked].");
});

test("one long result does not crowd out the request", async () => {
  const text = await excerpt(
    [user("Fix it."), tool("Bash", { command: "make" }, `start${".".repeat(50_000)}end`)],
    2000,
  );
  expect(text).toMatch(/^User: Fix it\.\n\nTool Bash: command: make\nResult: start\.+\n\[…\]\n\.+end$/);
});

test("no cut leaves part of a secret", async () => {
  const entries = [assistant(`${tokens["a GitHub token"]} `.repeat(40))];
  for (let maxChars = 0; maxChars < 120; maxChars++) {
    const text = await excerpt(entries, maxChars);
    expect(text).toMatch(/^[Assistant: [\]masked…\n]*$/);
    expect(text.length).toBeLessThanOrEqual(maxChars);
  }
});

test("nothing is shown when there is too much withheld content to track", async () => {
  expect(await excerpt([read("x".repeat(2_000_001)), assistant("Done.")])).toBe(
    "[transcript left out: it holds too much withheld content]",
  );
});
