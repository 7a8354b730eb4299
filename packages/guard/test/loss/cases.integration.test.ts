import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { createHome } from "./home.ts";

const casesIn = (path) =>
  readFileSync(new URL(path, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((row) => [row.expect, JSON.stringify(row.input), row]);

const judgeCase = (home, { tool, input }) =>
  home.judge(JSON.parse(JSON.stringify(input).replaceAll("/home/dev", home.home)), tool);

describe("accidents and their harmless neighbours", () => {
  const home = createHome();
  afterAll(home.remove);

  test.each(casesIn("fixtures/accidents.jsonl"))("%s %s", async (wanted, _, row) => {
    const { decision, rules, user } = await judgeCase(home, row);
    if (wanted === "stop") expect([decision, ...rules].join(" ")).toBe(row.verdict);
    else expect([decision, user]).toEqual([undefined, wanted === "allow" ? "" : expect.stringContaining("Saved")]);
  });
});

describe("guarded commands, with work wherever one would discard some", () => {
  const home = createHome();
  afterAll(home.remove);
  const tracked = "src/routes/cart.ts packages/web/a.ts packages/api/a.ts";
  home.put(tracked);
  home.gits(`add ${tracked}`, "commit -qm More", "branch old-ui spike", "branch -m spike wip/spike");
  home.gits("branch -m old-ui wip/old", "checkout -qb old-ui", "commit -q --allow-empty -m Old", "checkout -q main");
  for (const name of ["first", "second"]) {
    home.put(tracked);
    home.gits(`stash push -qm ${name} src/routes`);
  }
  home.put(
    `${tracked} packages/web/new.ts packages/api/new.ts packages/api/.env .env.local ~/billing/data/invoices.csv`,
  );
  home.write({ "../My Photos/a.jpg": "A", "../project/a.md": "A" });

  test.each(casesIn("../../../rule-engine/test/fixtures/cases/guard.jsonl"))("%s %s", async (wanted, _, row) => {
    const { decision, rules } = await judgeCase(home, row);
    const pack = { git: "git", rm: "files", secret: "secrets" }[row.kind.split("-")[0]];
    if (wanted === "allow") expect(decision).toBeUndefined();
    else expect([decision, rules[0]]).toEqual([expect.stringMatching(/ask|deny/), expect.stringMatching(`^${pack}/`)]);
  });
});
