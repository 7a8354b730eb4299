// What the guard adds to a tool call in the other real agents, beside cc-safety-net, which has no hook for Qwen Code.
// It needs `node scripts/install-agents.ts` first. Name hosts to time only those.
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import type { OtherHost } from "@reflexkit/hook-sdk/install";
import { createSandbox, findAgent, runAgent, type Sandbox, type Step } from "@reflexkit/hook-sdk/testing";
import { interleave, printTable, round } from "../../../bench/measure.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "21" } },
});

const repository = join(import.meta.dirname, "../../..");
const agents = join(repository, ".agents");
const reflexkit = join(process.env.REFLEX_PLUGIN_DIR ?? join(import.meta.dirname, ".."), "bin/reflexkit");
const peer = join(repository, "node_modules/cc-safety-net/dist");

const hook = (flag: string) => ({ type: "command", command: `node "${peer}/bin/cc-safety-net.js" hook ${flag}` });

/** For each host, the files in the home folder that set cc-safety-net up. */
const peerFiles: Record<OtherHost, Record<string, string> | undefined> = {
  codex: { ".codex/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks: [hook("--codex")] }] } }) },
  copilot: {
    ".copilot/hooks/peer.json": JSON.stringify({ version: 1, hooks: { preToolUse: [hook("--copilot-cli")] } }),
  },
  gemini: { ".gemini/settings.json": JSON.stringify({ hooks: { BeforeTool: [{ hooks: [hook("--gemini-cli")] }] } }) },
  qwen: undefined,
  opencode: {
    ".config/opencode/plugins/peer.js": `export { CCSafetyNetPlugin } from "${pathToFileURL(join(peer, "index.js"))}";`,
  },
};

if (!existsSync(agents)) console.log("\nThe other agents are not timed. Run `node scripts/install-agents.ts` first.");
else {
  const rows = [];
  for (const host of (positionals.length > 0 ? positionals : Object.keys(peerFiles)) as OtherHost[]) {
    rows.push(...(await compare(host)));
  }
  printTable("Added to one tool call in the other agents (target: at most 0.75)", rows);
}

/** Keeps one session open for each setup, and lets them make their calls in turn. */
async function compare(host: OtherHost) {
  const files = Object.entries(peerFiles[host] ?? {});
  const sessions = {
    bare: await open(host, () => {}),
    reflex: await open(host, ({ cwd, env }) => execFileSync(reflexkit, ["install", host], { cwd, env: env() })),
    peer: await open(host, ({ write }) => write(Object.fromEntries(files.map(([path, text]) => [`../${path}`, text])))),
  };
  const rows = [];
  // Codex has no tool to read a file.
  for (const tool of host === "codex" ? ["Bash"] : ["Read", "Bash"]) {
    const { bare, reflex, peer } = await interleave(Number(values.rounds), {
      bare: () => sessions.bare.time(tool),
      reflex: () => sessions.reflex.time(tool),
      peer: () => sessions.peer.time(tool),
    });
    const beside = files.length > 0 && {
      "cc-safety-net, ms": round(peer - bare),
      Ratio: round((reflex - bare) / (peer - bare)),
    };
    rows.push({
      Host: host,
      Call: tool,
      "reflex, ms": round(reflex - bare),
      "cc-safety-net, ms": "",
      Ratio: "",
      ...beside,
    });
  }
  await Promise.all(Object.values(sessions).map(({ close }) => close()));
  return rows;
}

async function open(host: OtherHost, setUp: (sandbox: Sandbox) => unknown) {
  const sandbox = createSandbox();
  setUp(sandbox);
  const turns = new EventEmitter();
  const script = async ({ at }: { at: number }): Promise<Step> => {
    const next = once(turns, "step");
    turns.emit("request", at);
    return (await next)[0];
  };
  const env = { XDG_CACHE_HOME: join(agents, "cache") };
  const ended = runAgent({ host, sandbox, script, env, binary: findAgent(host, agents), timeoutMs: 30 * 60_000 });
  const request = () =>
    Promise.race([once(turns, "request"), ended.then(({ shown }) => Promise.reject(new Error(shown)))]);
  await request();

  let calls = 0;
  return {
    /** From the model's answer to its next request. Each call differs, since some agents end a session that loops. */
    async time(tool: string): Promise<number> {
      const file_path = join(sandbox.cwd, `${++calls}.txt`);
      sandbox.write({ [file_path]: "text\n" });
      const [next, start] = [request(), performance.now()];
      turns.emit("step", { tool, input: tool === "Read" ? { file_path } : { command: `ls ${calls}.txt` } });
      return (await next)[0] - start;
    },
    async close() {
      turns.emit("step", "done");
      await ended;
    },
  };
}
