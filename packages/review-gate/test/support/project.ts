import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { openStore } from "@reflexkit/session-store/node";
import { onTestFinished } from "vitest";
import { createGate } from "../../src/index.ts";

Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Dev",
  GIT_AUTHOR_EMAIL: "dev@example.com",
  GIT_COMMITTER_NAME: "Dev",
  GIT_COMMITTER_EMAIL: "dev@example.com",
});

export const PASS = JSON.stringify({ verdict: "PASS", summary: "Looks right.", findings: [] });
export const UNCERTAIN = JSON.stringify({ verdict: "UNCERTAIN", summary: "Cannot tell.", findings: [] });
export const fail = (file = "a.ts", problem = "The lock is never released.") =>
  JSON.stringify({ verdict: "FAIL", summary: "Broken.", findings: [{ file, line: 1, problem, fix: "Release it." }] });
export const OUTAGE = { ok: false, kind: "unreachable", message: "No connection.", remedy: "Check the network." };
export const QUOTA = { ok: false, kind: "quota", message: "Out of quota.", remedy: "Wait.", pause: true };

/** A file of distinct lines, with some replaced. */
export const numbered = (count, replaced = {}, name = "line") =>
  Array.from({ length: count }, (_, index) => `${replaced[index + 1] ?? `${name} ${index + 1}`}\n`).join("");

/** A reply that the test gives when it chooses. */
export function heldReply() {
  const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  const reply = () => {
    asked.resolve();
    return answer.promise;
  };
  return { reply, asked: asked.promise, give: answer.resolve };
}

/**
 * A real repository with these files committed, a real store, and a reviewer that plays `replies` and then passes.
 * With `watched`, the gate is told when the agents' calls ran: those of `call` and `edit`.
 */
export function project(files = { "a.ts": "one\n" }, { git = true, watched = false, ...options } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "gate ")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const root = join(home, "app 'é'");
  const state = join(home, "state");
  const [prompts, replies] = [[], []];
  const time = { offset: 0 };
  const clock = {
    now: () => Date.now() + time.offset,
    sleep: async (ms) => {
      time.offset += ms;
    },
  };

  async function reviewer(request) {
    prompts.push(request.prompt);
    const next = replies.shift() ?? PASS;
    const reply = typeof next === "function" ? await next(request) : next;
    return typeof reply === "string" ? { ok: true, text: reply, usage: { inputTokens: 100, outputTokens: 7 } } : reply;
  }

  const calls = [];
  const activityOf = async (id, since) => calls.filter(({ session, end = since }) => session === id && end >= since);
  const tick = () => awaitFileClock(join(home, "clock"));
  /** Begins one of an agent's calls, and gives the function that ends it. */
  function begin(session = "one", more = {}) {
    tick();
    const call = { session, id: `call ${calls.length}`, start: Date.now(), anywhere: true, paths: [], ...more };
    calls.push(call);
    tick();
    return () => {
      call.end = Date.now() + 1;
      tick();
      return call.id;
    };
  }

  // A new gate for each call, as each hook is a new process.
  const gate = (more = {}) => {
    const store = openStore({ root: state });
    return createGate({
      project: root,
      store,
      snapshots: join(state, "snapshots"),
      reviewer,
      clock,
      activityOf: watched ? activityOf : undefined,
      ...options,
      ...more,
    });
  };
  const session = (id = "one") => gate().session(id);
  const path = (name) => join(root, name);
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  const sh = (script) => execFileSync("sh", ["-ec", script], { cwd: root, encoding: "utf8", stdio: "pipe" });
  const commit = () => sh("git add -A; git commit -qm work");

  mkdirSync(root);
  for (const [name, text] of Object.entries(files)) write(name, text);
  if (git) sh("git init -qb main");
  if (git && Object.keys(files).length > 0) commit();

  return {
    ...{ home, root, state, prompts, replies, time, gate, session, path, write, sh, commit, begin },
    /** A shell command of the agent's, as opposed to `sh`. */
    call(script, id?) {
      const end = begin(id);
      sh(script);
      end();
    },
    async start(id, prompt = "Do the work.") {
      await session(id).startTurn({ prompt, byPerson: true });
      tick();
    },
    stop: (id) => session(id).stop(),
    background: (id) => session(id).reviewWhenQuiet(),
    /** What an edit tool does, as opposed to `write`. */
    async edit(name, text, id) {
      let before = null;
      try {
        before = readFileSync(path(name), "utf8");
      } catch {}
      const modified = { [path(name)]: statSync(path(name), { throwIfNoEntry: false })?.mtimeMs ?? null };
      const end = watched && begin(id, { anywhere: false, paths: [path(name)], before: modified });
      write(name, text);
      await session(id).noteEdit({ path: path(name), before, id: end ? end() : undefined });
    },
    findings: async () => (await gate().findings()).map(({ file, status }) => `${file} ${status}`),
    /** The added and removed lines of all prompts so far, by file. */
    sent(some = prompts) {
      const sent = {};
      let [from, to] = [];
      for (const line of some.join("\n").split("\n")) {
        if (line.startsWith("--- ")) from = line.slice(6);
        else if (line.startsWith("+++ ")) to = line === "+++ /dev/null" ? from : line.slice(6);
        else if (/^ *\d* [+-]/.test(line)) {
          sent[to] ??= [];
          sent[to].push(line.replace(/^ *\d* /, ""));
        }
      }
      return sent;
    },
  };
}

/** File times lag the clock by up to a tick, and a test, unlike an agent, can write within one. */
function awaitFileClock(probe) {
  const now = Date.now() + 5;
  do writeFileSync(probe, "tick");
  while (statSync(probe).ctimeMs < now);
}

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

export const textUnder = (folder) =>
  filesUnder(folder)
    .map((path) => readFileSync(path, "latin1"))
    .join("\n");
