// What the plugin adds to a tool call and to the start of the real Claude Code, beside cc-safety-net.
// `--quick` leaves out the session of 5,000 calls, which takes some minutes.
import { parseArgs } from "node:util";
import { startClaude } from "@reflexkit/hook-sdk/testing";
import { interleave, printTable, round } from "../../../bench/measure.ts";
import { manyRules, type Setup, setups, toOptions } from "./setups.ts";
import { openHost, type SteppedHost } from "./stepped-host.ts";

const { quick, rounds } = parseArgs({
  options: { quick: { type: "boolean" }, rounds: { type: "string", default: "31" } },
}).values;

const { bare, idle, idleNode, lookUp, peer, plugin } = setups;
const modsOff = { mode: "mods-off" } as const;
const managed = { mode: "managed" } as const;

const usual = await compare({
  bare,
  idle,
  lookUp,
  idleNode,
  peer,
  plugin,
  large: { ...plugin, rules: manyRules },
  managedBare: { ...bare, ...managed },
  managed: { ...plugin, ...managed },
  offBare: { ...bare, ...modsOff },
  off: { ...plugin, ...modsOff },
  offLarge: { ...plugin, ...modsOff, rules: manyRules },
});
const rows = usual.flatMap(({ tool, ms }) => {
  const [ofPeer, ofPlugin, ofCommand] = [ms.peer - ms.bare, ms.plugin - ms.bare, ms.off - ms.offBare];
  return [
    row(tool, "cc-safety-net", ofPeer),
    row(tool, "floor: an idle mod and shell hook", ms.idle - ms.bare, [ofPeer, "cc-safety-net"]),
    row(tool, "floor: the same, with the file lookups", ms.lookUp - ms.bare, [ofPeer, "cc-safety-net"]),
    row(tool, "floor: an idle Node hook", ms.idleNode - ms.bare, [ofPeer, "cc-safety-net"]),
    row(tool, "reflex", ofPlugin, [ofPeer, "cc-safety-net", 0.1]),
    row(tool, "reflex, managed", ms.managed - ms.managedBare, [ofPeer, "cc-safety-net", 0.1]),
    row(tool, "reflex, mods off", ofCommand, [ofPeer, "cc-safety-net", 0.75]),
    row(tool, "reflex, 1,000 rules", ms.large - ms.bare, [ofPlugin, "reflex", 1.5]),
    row(tool, "reflex, mods off, 1,000 rules", ms.offLarge - ms.offBare, [ofCommand, "mods off", 1.5]),
  ];
});
if (!quick) {
  const aged = { earlierCalls: 5000 };
  for (const { tool, ms } of await compare({
    bare,
    plugin,
    oldBare: { ...bare, ...aged },
    old: { ...plugin, ...aged },
  })) {
    rows.push(row(tool, "reflex, after 5,000 calls", ms.old - ms.oldBare, [ms.plugin - ms.bare, "reflex", 1.5]));
  }
}
printTable("Added to one tool call", rows);

const starts = { bare: starter(bare), idle: starter(idle), plugin: starter(plugin) };
const startRows = [];
for (const [until, prompt] of Object.entries({
  "it takes input": "/cost",
  "the first request, prompt hooks included": "go",
})) {
  const ms = await interleave(Number(rounds), {
    bare: () => starts.bare(prompt),
    idle: () => starts.idle(prompt),
    plugin: () => starts.plugin(prompt),
  });
  startRows.push({ Until: until, "Idle mod, ms": round(ms.idle - ms.bare), "reflex, ms": round(ms.plugin - ms.bare) });
}
printTable("Added to Claude Code's start (target: under 200 ms)", startRows);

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

function starter(setup: Setup) {
  const options = toOptions(setup);
  return async (prompt: string) => {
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
