import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildInput, buildToolInput, createSandbox, simulate } from "@reflexkit/hook-sdk/testing";
import { restoreCopy } from "@reflexkit/worktree/loss";
import { createOpener } from "../../src/index.ts";
import { lossOf, readCopies } from "../../src/node.ts";
import { guard, hostFor } from "../support.ts";

Object.assign(process.env, { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" });

/** A sandbox with the means to judge commands, which never run, and to undo. */
export function withGuard(sandbox, host = {}) {
  const path = (name) => resolve(sandbox.cwd, name.replace(/^~/, sandbox.home));
  const hook = (event, tool, input, id, fields = {}) =>
    simulate(guard, buildToolInput(event, tool, input, { cwd: sandbox.cwd, tool_use_id: id, ...fields }), {
      ...hostFor(sandbox),
      ...host,
    });
  const open = () => createOpener({ extend: () => ({}) })({ ...hostFor(sandbox), ...host });

  async function judge(input, tool = "Bash", id = crypto.randomUUID()) {
    const result = await hook("PreToolUse", tool, typeof input === "string" ? { command: input } : input, id);
    if (result.faults.length > 0) throw new Error(result.faults.join("\n"));
    const reason = result.output.hookSpecificOutput?.permissionDecisionReason ?? "";
    const rules = Array.from(reason.matchAll(/^\[([\w/-]+)\]/gm), ([, name]) => name);
    return { ...result, reason, rules, verdict: [result.decision ?? "run", ...rules].join(" ") };
  }

  /** File times lag the clock by up to a tick, and a test, unlike an agent, can write within one. */
  function tick() {
    const [now, clock] = [Date.now() + 1, join(sandbox.root, "clock")];
    do fs.writeFileSync(clock, "tick");
    while (fs.statSync(clock).ctimeMs < now);
  }

  return {
    ...sandbox,
    path,
    judge,
    tick,
    put(...names) {
      for (const file of names.flatMap((list) => list.split(/\s+/)).map(path)) {
        fs.mkdirSync(dirname(file), { recursive: true });
        fs.appendFileSync(file, `content of ${file.slice(sandbox.home.length)}\n`);
      }
    },
    /** Takes git commands whose words have no spaces. */
    gits: (...commands) => commands.map((command) => sandbox.git(...command.split(" "))).at(-1),
    rm: (...names) => void names.map((name) => fs.rmSync(path(name), { recursive: true })),
    /** One whole call of the agent's, with `act` in the place of the tool. */
    async agent(input, act, tool = "Bash") {
      const id = crypto.randomUUID();
      tick();
      const result = await judge(input, tool, id);
      tick();
      act();
      if (tool === "Bash") await hook("PostToolUse", tool, { command: input }, id);
      tick();
      return result;
    },
    prompt: () =>
      simulate(guard, buildInput("UserPromptSubmit", { prompt: "Go on", cwd: sandbox.cwd }), hostFor(sandbox)),
    copies: async () => readCopies(await open()),
    /** As `reflexkit undo` does with no operand. */
    async undo() {
      const project = await open();
      const copies = readCopies(project);
      for (const copy of copies) {
        const loss = await lossOf(project, copy, copies);
        if (loss.files.length + loss.refs.length > 0) return restoreCopy(loss.copy);
      }
      return undefined;
    },
  };
}

/** A developer's home, with work of every kind that was there before the agent started. */
export function createHome() {
  const home = withGuard(createSandbox({}, { git: false }));
  const { put, gits } = home;
  put(`~/Documents/tax.pdf ~/Documents/lease.pdf ~/Pictures/2026/a.jpg ~/Pictures/b.jpg ~/Downloads/report1.csv
    ~/Downloads/setup.zip ~/.ssh/id_ed25519 ~/.ssh/id_ed25519.pub ~/.ssh/authorized_keys ~/.aws/credentials
    ~/.zshrc ~/.bashrc ~/.cache/pip/wheel README.md package.json .env.example docs/guide.md src/index.ts src/util.ts`);
  const ignored = ".env node_modules dist data .venv .next .turbo coverage site .claude/worktrees __pycache__";
  home.write({ ".gitignore": `${ignored.replaceAll(" ", "\n")}\n` });
  gits("init -q --bare -b main ../origin.git", "init -qb main", "add -A", "commit -qm Start");
  gits("remote add origin ../origin.git", "push -qu origin main", "push -q origin main:release");

  // `done` is merged. `spike` and the tip of `main` are nowhere else.
  put("spike.txt");
  gits("branch done", "checkout -qb spike", "add -A", "commit -qm Spike", "checkout -q main");
  put("README.md");
  gits(
    "commit -qam Unpushed",
    "worktree add -qb login .claude/worktrees/login",
    "worktree add -qb signup ../app-login",
  );
  gits("init -qb main site");

  put(`.claude/worktrees/login/src/login.ts ../app-login/src/signup.ts site/index.html
    src/index.ts notes/plan.md uploads/a.pdf uploads/b.pdf src/feature/new.ts data/app.db
    node_modules/left-pad/index.js dist/index.js .venv/pyvenv.cfg .next/build .turbo/log coverage/lcov.info
    src/__pycache__/a.pyc`);
  home.write({ ".env": "API_KEY=k7Qm2Zr9Lw4Xv8Tb\nDATABASE_URL=postgres://app:p4Hn8Vs2@db/app\n" });
  home.tick();
  return home;
}

/** Each entry below a folder with its mode and its content or target. Git's own folders are left out. */
export function treeOf(folder, tree = {}, prefix = "") {
  for (const name of fs.readdirSync(folder).filter((name) => name !== ".git")) {
    const path = join(folder, name);
    const stats = fs.lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[prefix + name] = `link to ${fs.readlinkSync(path)}`;
    else if (stats.isFile())
      tree[prefix + name] = `${mode} ${createHash("sha1").update(fs.readFileSync(path)).digest("hex")}`;
    else treeOf(path, Object.assign(tree, { [`${prefix}${name}/`]: mode }), `${prefix}${name}/`);
  }
  return tree;
}

export const gitStateOf = ({ gits }) => ({
  refs: gits("for-each-ref refs/heads refs/tags"),
  head: gits("rev-parse HEAD"),
  index: gits("ls-files --stage"),
  stash: gits("stash list --format=%H%gs"),
});
