import { expect, test } from "vitest";
import { declaredBy } from "../../src/evidence/syntax.ts";
import { CART, repository, TO_CENTS } from "./support.ts";

test("the diff has line numbers and names its function, and a caller comes with the lines around it", async () => {
  const { block, references } = await repository(CART).request(TO_CENTS);
  expect(block("The change")).toBe(
    "--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -4,3 +4,3 @@ in total\n4  \n  -  return sum;\n5 +  return sum * 100;\n6  }",
  );
  expect(references).toContain("=== src/pay.ts\n");
  expect(references).toContain("5 const due = total(items);\n6 charge(due * 100);");
});

test("users of a removed name and the definition of a newly called one are shown", async () => {
  const { references } = await repository({
    "config.py": "MAX_WAIT = 30\n",
    "job.py": "x = 1\n",
    "deploy.yml": "args: $MAX_WAIT\n",
    "clock.py": "def pause(seconds):\n    check()\n    log()\n    sleep(seconds)\n\ndef unrelated():\n    pass\n",
  }).request({ "config.py": "WAIT_LIMIT = 30\n", "job.py": "pause(3000)\n" });
  expect(references).toContain("=== deploy.yml\n1 args: $MAX_WAIT");
  expect(references).toContain("1 def pause(seconds):\n2 check()\n3 log()\n4 sleep(seconds)");
  expect(references).not.toContain("unrelated");
});

test("references stay within 12 kB, and a rare name is not crowded out by a common one", async () => {
  const common = Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`a${n}.go`, "logger.Print(é)\n".repeat(500)]));
  const files = { ...common, "main.go": "logger.Flush(oldLimit)\n", "z.go": "use(oldLimit)\n" };
  const { references } = await repository(files).request({ "main.go": "start()\n" });
  expect(references).toMatch(/^=== z.go\n1 use\(oldLimit\)/);
  expect(Buffer.byteLength(references)).toBeLessThanOrEqual(12_000);
});

test("a reference is masked, and never comes from a withheld, untracked or linked file", async () => {
  const files = { ...CART, "a.ts": 'total("hunter2");\n', "private.ts": "total(zebra);\n", "b/c.ts": "total();\n" };
  const { sh, request } = repository(files);
  sh(
    "ln -s private.ts link.ts; COMMIT; echo 'total(zebra)' > new.ts; mv b private; ln -s private b; echo 'total(zebra)' > b/c.ts",
  );
  const { prompt } = await request(TO_CENTS);
  expect(prompt).toContain('total("[masked]")');
  expect(prompt).not.toMatch(/hunter2|zebra|private/);
});

test("the instructions of the changed files' folders are sent once each, and no others", async () => {
  const files = {
    "AGENTS.md": "Use cents.",
    "CLAUDE.md": "Use cents.",
    "src/CLAUDE.md": "No floats.",
    "web/AGENTS.md": "No.",
  };
  const { block } = await repository({ ...CART, ...files }).request(TO_CENTS);
  expect(block("The project's AGENTS.md and CLAUDE.md")).toBe(
    "=== AGENTS.md\nUse cents.\n=== src/CLAUDE.md\nNo floats.",
  );
});

test("a long file of instructions does not push out a short one", async () => {
  const { prompt } = await repository({
    ...CART,
    "AGENTS.md": "Rule.\n".repeat(9000),
    "src/AGENTS.md": "No floats.",
  }).request(TO_CENTS);
  expect(prompt).toContain("No floats.");
  expect(prompt.length).toBeLessThan(20_000);
});

test.for([{ view: { diffOnly: true } }, { briefing: { stage: "background" } }])(
  "with %j, only the diff is sent",
  async (options) => {
    const { prompt, tools } = await repository({ ...CART, "AGENTS.md": "Use cents." }).request(TO_CENTS, options);
    expect(prompt).toContain("5 +  return sum * 100;");
    expect(prompt).not.toMatch(/pay\.ts|Use cents/);
    expect(tools).toBeUndefined();
  },
);

test("a branch that is not checked out is read from its commit", async () => {
  const { sh, request } = repository(CART);
  const commit = sh("git rev-parse HEAD; echo 'total(zebra)' > src/pay.ts").trim();
  const { references, read } = await request(TO_CENTS, { view: { commit } });
  expect(references).toContain("charge(due * 100)");
  expect(await read({ path: "src/pay.ts", start: 6 })).toBe("6 charge(due * 100);");
});

test("in a folder of repositories, those with a change are searched", async () => {
  const { request } = repository(
    { ...CART, "other/a.ts": "total(zebra);\n" },
    "for d in src other; do (cd $d; git init -q; COMMIT); done",
  );
  const { references } = await request(TO_CENTS);
  expect(references).toContain("=== src/pay.ts");
  expect(references).not.toContain("zebra");
});

test("what the gate knows is masked and set apart as data", async () => {
  const briefing = {
    lastMessage: "Done, with hunter2.",
    commits: ["Use cents", "Log in with hunter2"],
    checks: [{ command: "npm test -- hunter2", outcome: "failed", stale: true }],
    findings: [{ id: "f1", file: "a.ts", line: 2, problem: "It leaks.", answer: "It is closed by hunter2." }],
    dismissed: [{ file: "b.ts", problem: "Too slow.", reason: "It runs once." }],
  };
  const { block, prompt } = await repository(CART, "").request(TO_CENTS, { briefing });
  expect(prompt).not.toContain("hunter2");
  expect(block("The agent's last message")).toBe("Done, with [masked].");
  expect(block("The commit messages")).toBe("Use cents\n---\nLog in with [masked]");
  expect(block("Checks that the agent ran")).toBe("npm test -- [masked]: failed, before the last change");
  expect(block("Open findings")).toBe("[f1] (high) a.ts:2: It leaks.\n  The agent's answer: It is closed by [masked].");
  expect(block("Dismissed findings")).toBe("b.ts: Too slow.\n  The user's reason: It runs once.");
});

test.for([
  "export default async function total(items: Item[]): Promise<number> {",
  "export const total = async (items: Item[]): Promise<number> =>",
  "  private async total(items: Item[]): Promise<number> {",
  "    async def total(self, items):",
  "func (c *Cart) total(items []Item) (int, error) {",
  "    pub(crate) fn total<T>(items: &[T]) -> u32 {",
  "  public static List<Long> total(List<Item> items) throws IOException {",
  "static size_t *total(struct item *items)",
  "  def self.total(items)",
  "total() {",
])("%j declares total", (line) => {
  expect(declaredBy(line)).toBe("total");
});

test.for([
  "  if (total(items)) {",
  "  return total(items)",
  "  const sum = total(items);",
  "  } else if (ready) {",
  "  run(total, () => {",
])("%j declares nothing", (line) => {
  expect(declaredBy(line)).toBeUndefined();
});
