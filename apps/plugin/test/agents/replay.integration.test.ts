// Plays what the real agents sent during conformance.agents.test.ts to the guard, so that it needs none of them.
import { readFileSync } from "node:fs";
import { createGuard } from "@reflexkit/guard";
import { replay } from "@reflexkit/hook-sdk/testing";
import { guardOptions } from "@reflexkit/project/node";
import { expect, test } from "vitest";
import { createProject } from "../support/plugin.ts";
import { files, scenarios, TOKEN, worked } from "./scenarios.ts";
import { documented, otherHosts } from "./support.ts";

test.each(otherHosts)("the recorded inputs of %s get the answers that the table in the docs needs", async (host) => {
  const sandbox = createProject({ files });
  const recorded = readFileSync(new URL(`fixtures/${host}.jsonl`, import.meta.url), "utf8")
    .replaceAll("/home/dev", sandbox.home)
    .replaceAll("{token}", TOKEN)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const guard = createGuard(guardOptions);
  const replayable = scenarios.filter(({ title, isLive }) => !isLive && documented(host)[title] === "yes");

  for (const scenario of replayable) {
    const told = [];
    const refused = [];
    for (const { step, raw } of recorded.filter(({ title }) => title === scenario.title)) {
      const { outcome, output } = await replay(guard, host, raw, { env: sandbox.env(), projectDir: sandbox.cwd });
      expect(outcome.faults).toEqual([]);
      told[step] = (told[step] ?? "") + JSON.stringify(output);
      if (outcome.decision === "deny" || outcome.decision === "ask") refused[step] = true;
    }
    // Nothing runs here, so a scenario's file counts as made when its last call was let through.
    const world = { exists: () => !refused[told.length - 1], read: () => (refused.at(-1) ? "old\n" : "new\n") };
    expect(await worked(scenario, world, told), `${scenario.title}: ${told}`).toBe(true);
  }
});
