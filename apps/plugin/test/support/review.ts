import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { runClaude, startClaude } from "@reflexkit/hook-sdk/testing";
import { createGate } from "@reflexkit/review-gate";
import { stateFolder } from "@reflexkit/session-store";
import { openStore } from "@reflexkit/session-store/node";
import { expect, onTestFinished } from "vitest";
import { bash, createProject, dataFolder, plugins } from "./plugin.ts";

/** Background reviews start at once. */
export const EAGER = { quietSeconds: 0, intervalSeconds: 0 };
/** Only Stop reviews, however slow the machine. */
export const AT_STOP = { quietSeconds: 300 };

const node = (script) => ({ command: process.execPath, args: [script] });

export const mcpServers = {
  "sequential-thinking": node(
    createRequire(import.meta.url).resolve("@modelcontextprotocol/server-sequential-thinking/dist/index.js"),
  ),
  fixture: node(join(import.meta.dirname, "../fixtures/mcp-server.mjs")),
};

export const think = (thought) => ({
  tool: "mcp__sequential-thinking__sequentialthinking",
  input: { thought, thoughtNumber: 1, totalThoughts: 2, nextThoughtNeeded: true },
});

/** Fails a diff that adds `BUG(file)`, doubts one that adds `DOUBT`, and numbers everything that it says. */
function reviewer({ prompt, index }) {
  const summary = `opinion-${index}.`;
  if (!prompt.includes('"verdict"')) return summary;
  const findings = [...prompt.matchAll(/^ *\d+ [+ ].*BUG\((.+?)\)/gm)].map(([, file]) => ({
    file,
    line: 1,
    problem: `The lock of ${file} leaks`,
    fix: "Release it",
  }));
  const verdict = findings.length > 0 ? "FAIL" : /^ *\d+ \+.*DOUBT/m.test(prompt) ? "UNCERTAIN" : "PASS";
  return JSON.stringify({ verdict, summary, findings });
}

/** A project with the plugin, the real Claude Code and the real Codex. `limits` are the user's review settings. */
export async function reviewed({ limits = {}, ...project } = {}) {
  const sandbox = createProject(project);
  sandbox.write({ [join(sandbox.home, ".config/reflexkit/reflex.json")]: JSON.stringify({ review: limits }) });
  const codex = await scriptedCodex({ script: reviewer });
  onTestFinished(codex.close);

  const state = stateFolder({ CLAUDE_PLUGIN_DATA: dataFolder(sandbox) });
  const options = (play, { env = {}, subagent = [], ...more } = {}) => ({
    sandbox,
    plugins,
    script: { main: stepsOf(play), subagent },
    env: { ...codex.env, HOME: sandbox.home, ...env },
    ...more,
  });
  return {
    sandbox,
    codex,
    /** Everything that Codex's provider was sent. */
    sent: () => codex.requests.map(({ raw }) => raw).join("\n"),
    /** Looks at the hooks' state from outside. */
    gate: createGate({
      project: sandbox.cwd,
      store: openStore({ root: state }),
      snapshots: join(state, "snapshots"),
      reviewer: () => expect.unreachable(),
    }),
    run: (play, more?) => runClaude(options(play, more)),
    async start(play, more?) {
      const claude = await startClaude(options(play, more));
      onTestFinished(async () => void (await claude.close()));
      return claude;
    },
  };
}

/** A play is a list of steps, or a generator whose `yield step` gives what Claude is told next. */
function stepsOf(play) {
  const steps = Array.isArray(play) ? play.values() : play();
  return async ({ told }) => (await steps.next(told)).value;
}

/** Takes a step, then keeps Claude busy until it has been told `text`, and gives that request. */
export function* until(text, step) {
  let told = yield step;
  while (!told.includes(text)) told = yield bash("sleep 0.3");
  return told;
}

export const times = (text, within) => [within].flat().join("\n").split(text).length - 1;

/** Waits until a transcript or the plugin's state matches this pattern of grep's. */
export const recorded = ({ home }, pattern, ...flags) =>
  eventually(
    () => spawnSync("grep", ["-rq", "--include=*.jsonl", ...flags, pattern, join(home, ".claude")]).status,
  ).toBe(0);

/** Waits until the host has taken in a session's second prompt. */
export const secondPromptQueued = (sandbox) => recorded(sandbox, '"enqueue".*"enqueue"', "-z");

export const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 100 });
