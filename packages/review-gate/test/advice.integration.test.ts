import { expect, test } from "vitest";
import { OUTAGE, project } from "./support/project.ts";

test("a thought gets advice, with no verdict", async () => {
  const p = project();
  p.replies.push("You overlook the cache.");
  await p.start("one", "Speed it up.");
  const { notice } = await p.session().advise({ thought: "Add an index." });
  expect(notice).toEqual({
    id: notice.id,
    text: expect.stringContaining("> You overlook the cache."),
    line: "Advice on your reasoning: You overlook the cache.",
  });
  expect(p.prompts[0]).toMatch(/Speed it up\.[\s\S]*Add an index\./);
  expect(await p.session().advise({ thought: " " })).toEqual({});
});

test("the same failure is diagnosed once, and three at most in a turn", async () => {
  const p = project();
  const diagnosed = async (command, output = "Exit code 1") =>
    "notice" in (await p.session().diagnose({ command, output }));
  await p.start();
  expect(await Promise.all([diagnosed("make", "failed in 1.2s"), diagnosed("make", "failed in 30s")])).toEqual(
    expect.arrayContaining([true, false]),
  );
  expect([await diagnosed("b"), await diagnosed("c"), await diagnosed("d")]).toEqual([true, true, false]);
  await p.start();
  expect([await diagnosed("b"), await diagnosed("d")]).toEqual([false, true]);
  expect(await p.session().undelivered()).toHaveLength(4);
});

test.each([
  ["names a secrets file", { command: "cut -d= -f2 .env; false" }],
  ["names a link to one", { command: "cut -d= -f2 link; false" }],
  ["is known to have read one", { command: "./dump", readWithheld: true }],
  ["writes one", { command: "cat > .env <<END\nA=plum\nEND\nfalse" }],
  ["writes one in a line", { command: "echo A=plum >> .env; false" }],
])("the output of a command that %s is not sent", async (_, failed) => {
  const p = project({ ".env": "A=pear\n" });
  p.sh("ln -s .env link");
  await p.session().diagnose({ ...failed, output: "plum" });
  expect(p.prompts).toEqual([]);
});

test("a command that only mentions process.env is diagnosed, with the values of secrets files struck out", async () => {
  const p = project({ ".env": "APP_KEY=zebra4711fish\nREGION=plum-orchard\n" });
  await p.session().diagnose({ command: "node -p process.env", output: "rejected zebra4711fish in plum-orchard" });
  expect(p.prompts[0]).toContain("rejected [masked] in [masked]");
});

test("a summary leaves out what review leaves out: ignored files and files outside the project", async () => {
  const p = project({ ".gitignore": "local/\n", "a.ts": "one\n" }, { settings: { ignore: ["*.md"] } });
  const read = (name, result) => ({ kind: "tool", name: "Read", input: { file_path: p.path(name) }, result });
  const entries = [
    read("local/x.json", "plum"),
    read("../diary.txt", "quince"),
    read("plan.md", "medlar"),
    read("a.ts", "apple"),
  ];
  await p.session().summarize({ entries });
  expect(p.prompts[0].match(/plum|quince|medlar|apple/g)).toEqual(["apple"]);
});

test("a summary is handed back once, and has nothing of a withheld file", async () => {
  const p = project();
  p.replies.push("Decided on SQLite.", OUTAGE);
  const entries = [
    { kind: "user", text: "Pick a database." },
    { kind: "tool", name: "Read", input: { file_path: p.path(".env") }, result: "1\tREGION=plum-orchard" },
    { kind: "assistant", text: "The region is plum-orchard." },
  ];
  await p.session().summarize({ entries });
  expect(p.prompts[0]).toContain("Pick a database.");
  expect(p.prompts[0]).not.toContain("plum");
  expect(await p.session().takeSummary()).toContain("> Decided on SQLite.");
  expect(await p.session().takeSummary()).toBeUndefined();
  expect((await p.session().summarize({ entries })).failure.kind).toBe("unreachable");
});
