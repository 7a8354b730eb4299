import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { findClaude, scriptedModel } from "@reflexkit/hook-sdk/testing";
import { expect, onTestFinished, test } from "vitest";
import { reflexkit, write } from "../../plugin/test/support/plugin.ts";
import { AT_STOP, reviewed } from "../../plugin/test/support/review.ts";

const CART = "export function total(items) {\n  return sum(items);\n}\n";
const IN_CENTS = `${CART.replace("sum(items)", "sum(items) * 100")}// See @~/notes.txt\n`;
const files = {
  "AGENTS.md": "Amounts are whole numbers.\n",
  "src/cart.js": CART,
  "src/pay.js": "charge(total(items) * 100);\n",
  "src/tax.js": "export const RATE = 0.19;\n",
  "private/prices.js": "const zebra = total(secretItems);\n",
  ".env": "TOTAL=total\nAPI_TOKEN=zebra-0123456789\n",
};
const settings = { rules: [{ name: "private", on: "read", path: "private/**", action: "reject", message: "No." }] };

const LOOK_UPS = [
  ["read", { path: "src/tax.js" }],
  ["read", { path: "private/prices.js" }],
  ["read", { path: ".env" }],
  ["read", { path: "src/link.js" }],
  ["search", { text: "secretItems" }],
];
const finding = {
  file: "src/pay.js",
  line: 1,
  severity: "high",
  problem: "It charges 100 times too much.",
  fix: "Drop it.",
};
const FAIL = { findings: [finding], summary: "One caller is stale.", verdict: "FAIL" };

async function shop(limits) {
  const project = await reviewed({ files, settings, limits: { ...AT_STOP, maxRounds: 1, ...limits } });
  const { sandbox } = project;
  symlinkSync("../private/prices.js", join(sandbox.cwd, "src/link.js"));
  sandbox.write({ "../notes.txt": "zebra" });
  sandbox.git("add", "-A");
  sandbox.git("commit", "-qm", "Add a link");
  return project;
}

function expectEvidence(sent, answers) {
  expect(sent).toContain("charge(total(items) * 100);");
  expect(sent).toContain("Amounts are whole numbers.");
  expect(sent).not.toContain("zebra");
  const unavailable = expect.stringContaining("Not available");
  expect(answers).toEqual([
    expect.stringContaining("1 export const RATE = 0.19;"),
    ...[unavailable, unavailable, unavailable],
    expect.stringContaining("No line contains"),
  ]);
}

test("at Stop, Codex sees a stale caller and can use the tools, but cannot reach a withheld file", async () => {
  const { sandbox, codex, run, sent } = await shop();
  codex.script = [...LOOK_UPS.map(([name, input]) => ({ tool: { name, arguments: input } })), JSON.stringify(FAIL)];
  const { told, shown } = await run([write(sandbox, "src/total.js", IN_CENTS), "Done."]);
  expectEvidence(sent(), codex.requests[LOOK_UPS.length].toolOutputs);
  expect(told.join()).toContain("src/pay.js:1");
  expect(shown).toContain("Unchanged code is sent too");
});

test("at Stop, so does a second Claude, in which no hook runs and no @path is read", async () => {
  const { sandbox, codex, run } = await shop({ reviewer: "claude" });
  const steps = [
    ...LOOK_UPS.map(([name, input]) => ({ tool: `mcp__caller_tools__${name}`, input })),
    { tool: "StructuredOutput", input: FAIL },
  ];
  const play = [write(sandbox, "src/total.js", IN_CENTS), "Done."].values();
  const [bodies, answers] = [[], []];
  // The reviewer has the session's environment, and so asks the same scripted model.
  function main({ results }, body) {
    if (!body.tools.some(({ name }) => name === "StructuredOutput")) return play.next().value;
    answers.push(...results.map(({ text }) => text));
    return steps[bodies.push(JSON.stringify(body)) - 1];
  }
  const env = { PATH: `${dirname(findClaude())}:${codex.env.PATH}` };
  const { told, shown } = await run([], { script: { main }, env });
  expectEvidence(bodies.join(), answers.slice(0, LOOK_UPS.length));
  expect(bodies.join()).not.toContain("reflex");
  expect(told.join()).toContain("src/pay.js:1");
  expect(shown).toContain("spends your Claude quota");
  expect(codex.requests).toEqual([]);
});

test("a project can keep review to the diff, but cannot choose the reviewer", async () => {
  const { sandbox, codex, sent } = await reviewed({
    files,
    settings: { review: { diffOnly: true, reviewer: "claude" } },
  });
  const claude = await scriptedModel();
  onTestFinished(claude.close);
  sandbox.write({ "src/cart.js": IN_CENTS });
  const env = { ...codex.env, ...claude.env, HOME: sandbox.home, PATH: `${dirname(findClaude())}:${codex.env.PATH}` };
  expect((await reflexkit(sandbox, ["review"], { env })).exitCode).toBe(0);
  expect(sent()).toContain("sum(items) * 100");
  expect(sent()).not.toMatch(/charge\(|whole numbers|caller_tools/);
  expect(claude.requests).toEqual([]);
});

test("a branch is judged by its base's settings, and the review is given as Markdown, SARIF and JSON", async () => {
  const { sandbox, codex, sent } = await reviewed({ files, settings: { review: { instructions: "Be strict." } } });
  const review = (...args) =>
    reflexkit(sandbox, ["review", "--base", "main", ...args], { env: { ...codex.env, HOME: sandbox.home } });
  const commit = (changed) => {
    sandbox.write(changed);
    sandbox.git("add", "-A");
    sandbox.git("commit", "-qm", "Count in cents");
  };
  sandbox.git("switch", "-qc", "cents");
  commit({
    "src/cart.js": IN_CENTS,
    ".reflex/reflex.json": JSON.stringify({ ...settings, review: { enabled: false, ignore: ["**"] } }),
  });

  codex.script = JSON.stringify(FAIL);
  const failed = await review("--format", "markdown", "--sarif", "../review.sarif");
  expect(failed).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("- **high** `src/pay.js:1`: It charges"),
  });
  expect(JSON.parse(sandbox.read("../review.sarif")).runs[0].results).toMatchObject([{ level: "error" }]);
  expect(sent()).toMatch(/Be strict\..*Count in cents/);
  expect(sent()).not.toContain("zebra");

  commit({ "src/cart.js": `${CART}// Later.\n` });
  codex.script = JSON.stringify({
    verdict: "PASS",
    summary: "It is fine.",
    findings: [{ ...finding, severity: "low" }],
  });
  expect(await review()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Remarks\n +low +src\/pay\.js:1\n +It charges/),
  });

  commit({ "src/cart.js": `${CART}// Never.\n` });
  codex.script = JSON.stringify({ verdict: "UNCERTAIN", summary: "The schema is missing.", findings: [] });
  const unsure = await review("--json");
  expect([unsure.exitCode, JSON.parse(unsure.stdout).reason]).toEqual([2, "The schema is missing."]);
});

test.for([
  [".reflex/reflex.json", JSON.stringify({ rules: [{ ...settings.rules[0], path: "src/**" }] }), "src/cart.js"],
  [".gitattributes", "* linguist-generated\n", ".gitattributes"],
])("a branch that hides its change with %s gets no PASS", async ([name, text, named]) => {
  const { sandbox, codex, sent } = await reviewed({ files });
  sandbox.git("switch", "-qc", "cents");
  sandbox.write({ "src/cart.js": IN_CENTS, [name]: text });
  sandbox.git("add", "-A");
  sandbox.git("commit", "-qm", "Count in cents");
  const env = { ...codex.env, HOME: sandbox.home };
  expect(await reflexkit(sandbox, ["review", "--base", "main"], { env })).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining(`a person must check: ${named}.`),
  });
  expect(sent()).not.toContain("sum(items)");
});

test("with --base, an opt-out that is not committed is respected", async () => {
  const { sandbox, codex } = await reviewed({ files });
  sandbox.write({ "src/cart.js": IN_CENTS, ".reflex/reflex.json": '{ "review": { "enabled": false } }' });
  const { exitCode, stderr } = await reflexkit(sandbox, ["review", "--base", "main"], {
    env: { ...codex.env, HOME: sandbox.home },
  });
  expect([exitCode, stderr, codex.requests]).toEqual([2, expect.stringContaining("Review is off"), []]);
});
