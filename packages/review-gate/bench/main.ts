import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "@reflexkit/session-store/node";
import { interleave, measure, printTable, type Row, round } from "../../../bench/measure.ts";
import { createGate, maskSecrets, type Reviewer } from "../dist/index.js";

const home = realpathSync(mkdtempSync(join(tmpdir(), "review-gate-bench-")));
const passing: Reviewer = async () => ({ ok: true, text: "PASS" });
const statement = (index: number) => `export const value${index} = compute(${index}, { retries: 3, cache: true });\n`;
const fileOf = (project: string, index: number) => join(project, `part${index % 100}`, `file${index}.ts`);

try {
  printTable("review-gate: calls and prompt bytes", [
    await costOf("A burst of 10 edits, 0.3 s apart", 10, 300),
    await costOf("A turn of 10 minutes with 60 edits", 60, 10_000),
  ]);
  const projects = { "1,000": repository(1000, 3), "10,000": repository(10_000, 3) };
  await timeStarts(projects);
  await timeStops(projects);
  const code = (lines: number) => Array.from({ length: lines }, (_, index) => statement(index)).join("");
  const [small, large] = [code(1500), code(15_000)];
  await measure("review-gate: maskSecrets", { "100 kB": () => maskSecrets(small), "1 MB": () => maskSecrets(large) });
} finally {
  rmSync(home, { recursive: true });
}

/** Plays edits on five files, on a simulated clock, and then stops. */
async function costOf(title: string, edits: number, gapMs: number): Promise<Row> {
  const project = repository(5, 100);
  const sizes: number[] = [];
  const reviewer: Reviewer = (request) => {
    sizes.push(Buffer.byteLength(request.prompt));
    return passing(request);
  };
  let [now, nextEditAt, nextEdit] = [0, 0, new AbortController()];
  const sleep = async (ms: number) => {
    now = Math.min(now + ms, nextEditAt);
    if (now === nextEditAt) nextEdit.abort();
  };
  const session = createGate({ ...optionsFor(project), reviewer, clock: { now: () => now, sleep } }).session(title);

  await session.startTurn({ prompt: "Add retries to the client and update its callers.", byPerson: true });
  for (let index = 0; index < edits; index++) {
    [now, nextEditAt, nextEdit] = [index * gapMs, (index + 1) * gapMs, new AbortController()];
    const path = fileOf(project, index % 5);
    const before = readFileSync(path, "utf8");
    const line = statement((index * 37) % 100);
    writeFileSync(path, before.replace(line, line + [1, 2, 3].map((n) => statement(1000 * n + index)).join("")));
    await session.noteEdit({ path, before });
    await session.reviewWhenQuiet({ signal: nextEdit.signal });
  }
  await session.stop();
  return { Job: title, Calls: sizes.length, kB: round(sizes.reduce((sum, size) => sum + size, 0) / 1000) };
}

async function timeStarts(projects: Record<string, string>): Promise<void> {
  const run = (script: string) => {
    const begun = performance.now();
    execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: import.meta.dirname });
    return performance.now() - begun;
  };
  const start = (project: string) => () =>
    run(`import { createGate } from "../dist/index.js"; import { openStore } from "@reflexkit/session-store/node";
      const store = openStore({ root: ${JSON.stringify(join(home, "state"))} });
      await createGate({ ...${JSON.stringify(optionsFor(project))}, store }).session("${Math.random()}").startTurn({ prompt: "Go.", byPerson: true });`);
  const jobs = Object.entries(projects).map(([files, project]) => {
    for (let index = 0; index < 10; index++) appendFileSync(fileOf(project, index), statement(-1));
    return [`${files} files, 10 uncommitted`, start(project)];
  });
  const times = await interleave<string>(15, { "Node alone": () => run(""), ...Object.fromEntries(jobs) });
  const rows = Object.entries(times).map(([Job, ms]) => ({ Job, "Median ms": round(ms) }));
  printTable("review-gate: the start of a turn, in a new process", rows);
}

async function timeStops(projects: Record<string, string>): Promise<void> {
  let turns = 0;
  const turn = (project: string, changed: number) => async () => {
    const session = createGate({ ...optionsFor(project), settings: { dailyCalls: 10_000 } }).session(project);
    await session.startTurn({ byPerson: true });
    for (let index = 0; index < changed; index++) appendFileSync(fileOf(project, index), statement(turns++));
    await session.stop();
  };
  const jobs = Object.entries(projects).flatMap(([files, project]) =>
    [0, 10, 100].map((changed) => [`${files} files, ${changed} changed`, turn(project, changed)]),
  );
  await measure("review-gate: a start and a stop, with a reviewer that answers at once", Object.fromEntries(jobs));
}

function optionsFor(project: string) {
  return {
    project,
    store: openStore({ root: join(home, "state") }),
    snapshots: join(home, "snapshots"),
    reviewer: passing,
  };
}

function repository(files: number, lines: number): string {
  const project = mkdtempSync(join(home, "project-"));
  const text = Array.from({ length: lines }, (_, index) => statement(index)).join("");
  for (let index = 0; index < 100; index++) mkdirSync(join(project, `part${index}`));
  for (let index = 0; index < files; index++) writeFileSync(fileOf(project, index), text);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: project });
  git("init", "-q");
  git("add", ".");
  git(
    "-c",
    "user.name=Dev",
    "-c",
    "user.email=dev@example.com",
    "-c",
    "commit.gpgSign=false",
    "commit",
    "-qm",
    "Start",
  );
  return project;
}
