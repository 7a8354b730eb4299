import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { changesSince, hunksBetween, takeSnapshot } from "../../src/index.ts";

Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Dev",
  GIT_AUTHOR_EMAIL: "dev@example.com",
  GIT_COMMITTER_NAME: "Dev",
  GIT_COMMITTER_EMAIL: "dev@example.com",
});

/** A file of distinct lines, with some replaced. */
export const numbered = (count, replaced = {}) =>
  Array.from({ length: count }, (_, index) => `${replaced[index + 1] ?? `line ${index + 1}`}\n`).join("");

/** A real folder with these files. `init` makes it a repository, in which they are then committed. */
export function folder(files = { "a.ts": "one\n" }, init = "git init -qb main") {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "worktree ")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const root = join(home, "app 'é'");
  const path = (name) => join(root, name);
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  const sh = (script) => execFileSync("sh", ["-ec", script], { cwd: root, encoding: "utf8", stdio: "pipe" });
  const commit = () => sh("git add -A; git commit -qm work");
  /** File times lag the clock by up to a tick, and a test, unlike an agent, can write within one. */
  function tick() {
    const now = Date.now() + 1;
    do writeFileSync(join(home, "clock"), "tick");
    while (statSync(join(home, "clock")).ctimeMs < now);
  }
  mkdirSync(root);
  for (const [name, text] of Object.entries(files)) write(name, text);
  if (init) sh(`${init}; git add -A; git commit -qm start`);

  const copies = new Map();
  let snapshot: unknown;
  const changes = (options = {}) => changesSince(snapshot, { recall: (_, version) => copies.get(version), ...options });
  return {
    ...{ home, root, path, write, sh, commit, tick, changes },
    async start() {
      const onFiles = (listed) => listed.map(({ content }) => content && copies.set(content.version, content));
      snapshot = JSON.parse(JSON.stringify(await takeSnapshot(root, { onFiles })));
      tick();
    },
    /** The added and removed lines, by file. */
    diff: async (options?) => diffOf(root, await changes(options)),
  };
}

export const diffOf = (root, { changes }) =>
  Object.fromEntries(
    changes.map(({ path, before, after }) => [
      relative(root, path),
      hunksBetween(before.text, after.text, 0).flatMap(({ lines }) => lines),
    ]),
  );
