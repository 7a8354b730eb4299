// What the plugins add to a tool call and to the start of the real Claude Code, beside cc-safety-net.
// `--long` also times 1,000 rules and a session of 5,000 calls, which takes some minutes more.
import { parseArgs } from "node:util";
import { startClaude } from "@reflexkit/hook-sdk/testing";
import { interleave, printTable, round } from "../../../bench/measure.ts";
import { manyRules, type Setup, setups, toOptions } from "./setups.ts";
import { openHost, type SteppedHost } from "./stepped-host.ts";

const { long, rounds } = parseArgs({
  options: { long: { type: "boolean" }, rounds: { type: "string", default: "21" } },
}).values;

const { bare, idleProcess, idleNode, idleMod, peer, plugin } = setups;
const modsOff = { mode: "mods-off" } as const;
const managed = { mode: "managed" } as const;

const usual = await compare({
  bare,
  idleProcess,
  idleNode,
  idleMod,
  peer,
  plugin,
  managedBare: { ...bare, ...managed },
  managed: { ...plugin, ...managed },
  offBare: { ...bare, ...modsOff },
  off: { ...plugin, ...modsOff },
});
const rows = usual.flatMap(({ tool, ms }) => {
  const [ofPeer, ofProcess, isRead] = [ms.peer - ms.bare, ms.idleProcess - ms.bare, tool === "Read"];
  return [
    row(tool, "cc-safety-net", ofPeer),
    row(tool, "reflex", ms.plugin - ms.bare, [ofPeer, "cc-safety-net", 0.08]),
    row(tool, "reflex, managed", ms.managed - ms.managedBare, [ofPeer, "cc-safety-net", 0.08]),
    ...(isRead ? [row(tool, "reflex", ms.plugin - ms.bare, [ofProcess, "/bin/true", 1])] : []),
    row(tool, "reflex, mods off", ms.off - ms.offBare, [ofPeer, "cc-safety-net", isRead ? 0.75 : undefined]),
    row(tool, "floor: a mod that does nothing", ms.idleMod - ms.bare, [ofPeer, "cc-safety-net"]),
    row(tool, "floor: a hook that runs /bin/true", ofProcess, [ofPeer, "cc-safety-net"]),
    row(tool, "floor: a Node hook that does nothing", ms.idleNode - ms.bare, [ofPeer, "cc-safety-net"]),
  ];
});
if (long) {
  const [aged, rules] = [{ earlierCalls: 5000 }, { rules: manyRules }];
  for (const { tool, ms } of await compare({
    bare,
    plugin,
    large: { ...plugin, ...rules },
    oldBare: { ...bare, ...aged },
    old: { ...plugin, ...aged },
    offBare: { ...bare, ...modsOff },
    off: { ...plugin, ...modsOff },
    offLarge: { ...plugin, ...modsOff, ...rules },
  })) {
    rows.push(
      row(tool, "reflex, 1,000 rules", ms.large - ms.bare, [ms.plugin - ms.bare, "reflex", 1.5]),
      row(tool, "reflex, after 5,000 calls", ms.old - ms.oldBare, [ms.plugin - ms.bare, "reflex", 1.5]),
      row(tool, "reflex, mods off, 1,000 rules", ms.offLarge - ms.offBare, [ms.off - ms.offBare, "mods off", 1.5]),
    );
  }
}
printTable("Added to one tool call", rows);

// With the folder of another version's plugin in this variable, its start is timed in the same run.
const other = process.env.REFLEX_COMPARE_DIR;
const starters = Object.entries({
  bare,
  "An idle mod": idleMod,
  reflex: plugin,
  ...(other && { Other: { plugins: [other] } }),
});
const startRows = [];
for (const [until, prompt] of Object.entries({
  "it takes input": "/cost",
  "the first request, prompt hooks included": "go",
})) {
  const jobs = Object.fromEntries(starters.map(([name, setup]) => [name, starter(setup, prompt)]));
  const { bare: without = 0, ...others } = await interleave(Math.ceil(Number(rounds) / 2), jobs);
  const added = Object.entries(others).map(([name, ms]) => [`${name}, ms`, round(ms - without)]);
  startRows.push({ Until: until, ...Object.fromEntries(added) });
}
printTable("Added to Claude Code's start", startRows);

/** Keeps one Claude Code open for each setup, and lets them make their calls in turn. */
async function compare<Name extends string>(named: Record<Name, Setup>) {
  const hosts: [string, SteppedHost][] = [];
  for (const [name, setup] of Object.entries<Setup>(named)) hosts.push([name, await openHost(setup)]);
  const results = [];
  for (const tool of ["Read", "Bash"] as const) {
    const jobs = Object.fromEntries(hosts.map(([name, host]) => [name, () => host.time(tool)]));
    results.push({ tool, ms: await interleave(Number(rounds), jobs as Record<Name, () => Promise<number>>) });
  }
  await Promise.all(hosts.map(([, host]) => host.close()));
  return results;
}

function starter(setup: Setup, prompt: string) {
  const options = toOptions(setup);
  return async () => {
    const before = performance.now();
    const session = await startClaude(options);
    const { requests } = await session.send(prompt);
    const elapsed = (requests[0]?.at ?? performance.now()) - before;
    await session.close();
    return elapsed;
  };
}

function row(tool: string, name: string, added: number, against?: [ms: number, name: string, target?: number]) {
  const [ms = added, of = "", target] = against ?? [];
  return {
    Call: tool,
    With: name,
    "Added ms": round(added),
    Ratio: against ? `${round(added / ms)} of ${of}` : "",
    Target: target ? `at most ${target}` : "",
  };
}
