import { readFileSync, rmSync, statSync } from "node:fs";
import { createStore } from "@reflexkit/session-store";
import { nodeFiles } from "@reflexkit/session-store/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { filesUnder, numbered, project } from "../support/project.ts";

describe("a turn's changes", () => {
  test("a turn with no change makes no call and says nothing", async () => {
    const p = project();
    p.write("a.ts", "the user's\n");
    await p.start();
    expect(await p.stop()).toEqual({ hold: false, findings: [], notCovered: [] });
    expect(p.prompts).toEqual([]);
  });

  test("changes by a shell, new files, deletions and commits are reviewed in one call", async () => {
    const p = project({ "a.ts": "one\n", "b.ts": "two\n", "c.ts": "three\n" });
    await p.start();
    p.sh("echo committed > a.ts; git commit -qam work; echo shell > b.ts; rm c.ts; mkdir d; echo new > d/e.ts");
    expect((await p.stop()).forUser).toBe("Review: PASS (4 files).");
    expect(p.sent()).toEqual({
      "a.ts": ["-one", "+committed"],
      "b.ts": ["-two", "+shell"],
      "c.ts": ["-three"],
      "d/e.ts": ["+new"],
    });
    expect(p.prompts).toHaveLength(1);
  });

  test("what the user changed before the turn is left out, even in the same file and when committed", async () => {
    const p = project({ "a.ts": numbered(5), "b.ts": "two\n", "gone.ts": "x\n" });
    p.write("a.ts", numbered(5, { 1: "user" }));
    p.sh("echo user > b.ts; git add b.ts; echo user > notes.txt; rm gone.ts");
    await p.start();
    p.write("a.ts", numbered(5, { 1: "user", 5: "agent" }));
    p.commit();
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-line 5", "+agent"] });
  });

  test("what the user changes between turns is left out", async () => {
    const p = project();
    await p.start();
    await p.edit("a.ts", "agent\n");
    await p.stop();
    p.write("a.ts", "user\n");
    await p.start();
    await p.stop();
    expect(p.prompts).toHaveLength(1);
  });

  test("a stop whose turn had no start does not take the user's changes for the agent's", async () => {
    const p = project();
    await p.start();
    await p.stop();
    p.write("a.ts", "user\n");
    await p.session().stop({ continued: false });
    expect(p.prompts).toEqual([]);
  });

  test("a second stop of the same turn checks what was changed since the first", async () => {
    const p = project();
    await p.start();
    await p.stop();
    p.write("a.ts", "later\n");
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+later"] });
  });

  test("a queued prompt loses nothing, and both requests are shown", async () => {
    const p = project();
    await p.start("one", "First wish.");
    p.write("a.ts", "agent\n");
    await p.start("one", "Second wish.");
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+agent"] });
    expect(p.prompts[0]).toMatch(/First wish\.[\s\S]*Second wish\./);
  });

  test.each(["stop", "interrupt"])(
    "a queued prompt that runs after a %s, with no new start, loses nothing",
    async (end) => {
      const p = project();
      await p.start();
      await p.start();
      await p.session()[end]();
      p.write("a.ts", "agent\n");
      await p.session().stop({ continued: false });
      expect(p.sent()).toEqual({ "a.ts": ["-one", "+agent"] });
    },
  );

  test("interrupts lose nothing, and what the user does after one is left out", async () => {
    const p = project({ "a.ts": numbered(9), "b.ts": "two\n" });
    await p.start();
    p.write("a.ts", numbered(9, { 2: "agent" }));
    await p.session().interrupt();
    p.write("a.ts", numbered(9, { 2: "agent", 8: "user" }));
    p.write("b.ts", "user\n");
    await p.start();
    await p.session().interrupt();
    await p.start();
    p.write("a.ts", numbered(9, { 2: "agent", 5: "more", 8: "user" }));
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-line 2", "+agent", "-line 5", "+more"] });
  });

  test("an interrupt that is reported after the next prompt leaves that turn alone", async () => {
    const p = project();
    await p.start();
    const at = Date.now() + 1;
    p.time.offset += 1000;
    await p.start();
    for (let late = 0; late < 2; late++) await p.session().interrupt({ running: true, at });
    p.write("a.ts", "agent\n");
    await p.session().stop({ continued: false });
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+agent"] });
  });

  test("a turn that ends while the next is being noted still leaves that one a baseline", async () => {
    const p = project();
    await p.start();
    p.sh("git worktree add -q wt; echo user > wt/a.ts");

    const mayBeSent = async () => {
      await p.session().interrupt();
      return true;
    };
    await p
      .gate({ mayBeSent })
      .session("one")
      .startTurn({ byPerson: true, cwd: p.path("wt") });
    p.write("b.ts", "agent\n");
    await p.stop();
    expect(p.sent()["b.ts"]).toEqual(["+agent"]);
  });

  test("closing a session between turns takes nothing of the user's into the next", async () => {
    const p = project();
    await p.start();
    await p.stop();
    p.write("a.ts", "user\n");
    await p.session().interrupt();
    await p.start();
    await p.stop();
    expect(p.prompts).toEqual([]);
  });

  test("of a turn that died long ago only the tool edits are kept", async () => {
    const p = project();
    await p.start();
    await p.edit("b.ts", "agent\n");
    p.time.offset += 86_400_000;
    p.write("a.ts", "user\n");
    await p.start();
    await p.stop();
    expect(p.sent()).toEqual({ "b.ts": ["+agent"] });
  });

  test("what a subagent changes after the stop is reviewed in the next turn", async () => {
    const p = project();
    await p.start();
    await p.session().stop({ working: true });
    p.write("a.ts", "shell\n");
    await p.session().startTurn({ byPerson: false });
    await p.stop();
    await p.edit("b.ts", "tool\n");
    await p.start();
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+shell"], "b.ts": ["+tool"] });
  });

  test("ignored, binary, generated and lock files are left out", async () => {
    const files = { ".gitignore": "tmp/\n", ".gitattributes": "api/* linguist-generated\n", "a.ts": "one\n" };
    const p = project(files, { settings: { ignore: ["docs/**", "*.txt", "vendor/"] } });
    await p.start();
    const names = [
      "tmp/x.ts",
      "api/x.ts",
      "docs/x.md",
      "deep/x.txt",
      "vendor/x.go",
      "pnpm-lock.yaml",
      "x/Cargo.lock",
      "x.min.js",
    ];
    for (const name of names) await p.edit(name, "text\n");
    p.write("logo.png", "\x89PNG\0\0");
    p.write("film.mp4", Buffer.alloc(5_000_000));
    p.write("x.go", "// Code generated by protoc. DO NOT EDIT.\npackage x\n");
    p.write("a.ts", "// @generated\none\n");
    expect((await p.stop()).notCovered).toEqual([]);
    expect(p.sent()).toEqual({ "a.ts": ["+// @generated"] });
  });

  test("a file that is no longer ignored is not the agent's work", async () => {
    const p = project({ ".gitignore": "old.ts\n", "old.ts": "user\n" });
    await p.start();
    p.write(".gitignore", "other\n");
    await p.stop();
    expect(Object.keys(p.sent())).toEqual([".gitignore"]);
  });

  test("a renamed file is reviewed by its difference, and a mere rename makes no call", async () => {
    const p = project({ "a.ts": numbered(9) });
    await p.start();
    p.sh("git mv a.ts b.ts");
    await p.stop();
    expect(p.prompts).toEqual([]);
    p.write("b.ts", numbered(9, { 3: "agent" }));
    await p.stop();
    expect(p.sent()).toEqual({ "b.ts": ["-line 3", "+agent"] });
    expect(p.prompts[0]).toContain("--- a/a.ts\n+++ b/b.ts");
  });

  test("odd file names are reviewed", async () => {
    const names = ["with space.ts", "-rf", ":(top)x", "*.ts", "日本語.ts", 'q"uote', "__proto__", "two\nlines"];
    const p = project(Object.fromEntries(names.map((name, index) => [name, `old ${index}\n`])));
    await p.start();
    for (const [index, name] of names.entries()) p.write(name, `new ${index}\n`);
    expect((await p.stop()).forUser).toBe("Review: PASS (8 files).");
    for (const index of names.keys()) expect(p.prompts[0]).toContain(`-old ${index}\n1 +new ${index}`);
  });

  test("a repository without commits works, through its first commit", async () => {
    const p = project({});
    p.write("mine.ts", "user\n");
    await p.start();
    p.write("a.ts", "agent\n");
    p.commit();
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["+agent"] });
  });

  test("among more uncommitted files than are copied, only the agent's are reviewed", async () => {
    const p = project();
    for (let index = 100; index < 2400; index++) p.write(`many/${index}.ts`, `user ${index}\n`);
    await p.start();
    await p.edit("many/399.ts", "user 399\nagent\n");
    expect((await p.stop()).notCovered).toEqual([]);
    expect(p.sent()).toEqual({ "many/399.ts": ["+agent"] });
  });

  test.each([
    ["files", 300, "user\n"],
    ["bytes", 2, "a filler line\n".repeat(149_790)],
  ])("past the %s that are copied, a shell change leaves out the user's lines", async (_, count, filler) => {
    const p = project({ "z.ts": numbered(5) });
    for (let index = 0; index < count; index++) p.write(`many/${index}.txt`, filler);
    const mine = numbered(500, { 1: "user 1", 2: "user 2" });
    p.write("z.ts", mine);
    p.sh("git add many");
    await p.start();
    p.write("z.ts", `${mine.replace("user 2\n", "").replace("line 4\n", "  line 4\n")}agent\n`);
    await p.stop();
    expect(p.sent()).toEqual({
      "z.ts": ["-[an uncommitted line that was not kept]", "-line 4", "+  line 4", "+agent"],
    });
  });

  test("a background review that is waiting at an interrupt does not take what the user does next", async () => {
    const p = project();
    await p.start();
    await p.edit("a.ts", "agent\n");
    async function sleep() {
      await p.session().interrupt();
      p.write("mine.ts", "user\n");
      p.time.offset += 600_000;
    }
    const clock = { now: () => Date.now() + p.time.offset, sleep };
    await p
      .gate({ clock, settings: { quietSeconds: 600 } })
      .session("one")
      .reviewWhenQuiet();
    await p.start();
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+agent"] });
  });

  test("an agent started in a subfolder is reviewed over the whole repository", async () => {
    const p = project({ "a.ts": "one\n", "web/b.ts": "two\n" });
    const session = p.gate({ project: p.path("web"), settings: { ignore: ["gen/**"] } }).session("one");
    await session.startTurn({ byPerson: true });
    p.write("a.ts", "agent\n");
    p.write("web/gen/x.ts", "ignored\n");
    await session.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+agent"] });
  });

  test.each([
    ["line endings", "printf 'one\\r\\n' > a.ts", "(line endings: was LF; now CRLF)"],
    ["a byte order mark", "printf '\\357\\273\\277one\\n' > a.ts", "now UTF-8 with a byte order mark"],
    ["mode", "chmod +x a.ts", "(mode: was 100644, not executable; now 100755, executable)"],
    ["a link's target", "ln -sf ../elsewhere link", "-a.ts\n1 +../elsewhere"],
  ])("a change of %s is reviewed", async (_, command, words) => {
    const p = project();
    p.sh("ln -s a.ts link; git add link; git commit -qm link");
    await p.start();
    p.sh(command);
    expect((await p.stop()).forUser).toBe("Review: PASS (1 file).");
    expect(p.prompts[0]).toContain(words);
  });

  test("handwritten files under a folder named dist or vendor are reviewed, and the real things are named", async () => {
    const p = project({ "src/dist/normal.ts": "one\n", "app/vendor/invoice.ts": "one\n", "dist/app.js": "one\n" });
    await p.start();
    await p.edit("vendor/patch.go", "by hand\n");
    p.sh("echo two > src/dist/normal.ts; echo two > app/vendor/invoice.ts; mkdir -p third_party/zlib web/dist env/lib");
    p.sh("echo x | tee third_party/zlib/a.c third_party/zlib/b.c web/dist/a.js env/pyvenv.cfg env/lib/a.py nohup.out");
    p.write("dist/app.js", "a();".repeat(500));
    p.write("customers.csv", numbered(14_186, {}, "Ada,Quince,"));
    const { notCovered, forUser } = await p.stop();
    expect(Object.keys(p.sent())).toEqual(["app/vendor/invoice.ts", "src/dist/normal.ts", "vendor/patch.go"]);
    expect(notCovered.map(({ path, reason }) => `${path}: ${reason}`).sort()).toEqual([
      "customers.csv: bulk data",
      "dist: build output",
      "env: installed packages",
      "nohup.out: bulk data",
      "third_party: vendored code",
      "web/dist: build output",
    ]);
    expect(forUser).toMatch(/^Review: PASS \(3 files\)\. Not covered: /);
  });

  test("outside git, and in the turn that runs `git init`, tool and shell edits are reviewed", async () => {
    const p = project({ "a.ts": "one\nkept\n", "b.ts": "one\n", "old.ts": "old\n" }, { git: false });
    await p.start();
    await p.edit("a.ts", "two\nkept\n");
    p.sh("echo two > b.ts");
    expect((await p.stop()).forUser).toBe("Review: PASS (2 files).");
    await p.start();
    p.sh("git init -q; echo three > b.ts; git add .; git commit -qm first");
    await p.stop();
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+two"], "b.ts": ["-one", "+two", "-two", "+three"] });
  });

  test("after the state is removed in mid-turn, shell changes are reviewed if the turn's start can be had", async () => {
    const p = project(undefined, { git: false });
    p.sh("git init -q; git add .; GIT_COMMITTER_DATE=2020-01-01T00:00 git commit -qm start; echo user > mine.ts");
    const at = Date.now() + 1;
    await p.start();
    p.write("a.ts", "two\n");
    rmSync(p.state, { recursive: true });
    expect((await p.stop()).forUser).toBe(
      "Not reviewed. Not covered: . (only tool edits were seen: the start of the turn was not recorded).",
    );
    expect((await p.session().stop({ startedAt: async () => at })).forUser).toBe("Review: PASS (1 file).");
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+two"] });
  });

  test.each([
    ["when the turn's start was missed", false, 1],
    ["but not where the disk shows them", true, 0],
  ])("a stop waits for edits that are noted late, %s", async (_, started, waits) => {
    const p = project();
    const session = p.gate().session("one");
    if (started) await p.start();
    p.write("a.ts", "two\n");
    const awaitEdits = vi.fn(() => session.noteEdit({ path: "a.ts", before: "one\n" }));
    await session.stop({ awaitEdits });
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+two"] });
    expect(awaitEdits).toHaveBeenCalledTimes(waits);
  });

  test("a stop does not wait for edits where none could be noted", async () => {
    const p = project({ "a.ts": "one\n" }, { git: false });
    const refuse = () => Promise.reject(Object.assign(new Error("read-only"), { code: "EROFS" }));
    const store = createStore({ root: p.state, files: { ...nodeFiles, write: refuse } });
    const awaitEdits = vi.fn();
    await expect(p.gate({ store }).session("one").stop({ awaitEdits })).rejects.toThrow("EROFS");
    expect(awaitEdits).not.toHaveBeenCalled();
  });

  test("without a git program, tool edits are reviewed and the limit is reported", async () => {
    const p = project();
    vi.stubEnv("PATH", p.home);
    onTestFinished(() => vi.unstubAllEnvs());
    await p.start();
    await p.edit("a.ts", "two\n");
    expect((await p.stop()).failure.message).toBe("Only tool edits are reviewed, since git was not found.");
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+two"] });
  });

  test("git's folder is not written to, and none of the repository's programs run", async () => {
    const p = project({ "a.ts": "one\n", "b.ts": "two\n", ".gitattributes": "*.ts filter=x diff=x\n" });
    p.sh(`printf '#!/bin/sh\\ntouch ../ran; cat\\n' > .git/hooks/post-index-change; chmod +x .git/hooks/post-index-change
      for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv diff.external; do git config $key .git/hooks/post-index-change; done
      git config filter.x.required true; touch b.ts`);
    const fingerprint = () =>
      filesUnder(p.path(".git")).map((path) => [path, statSync(path).mtimeMs, readFileSync(path, "hex")]);
    const before = fingerprint();
    await p.start();
    p.write("a.ts", "eno\n");
    await p.stop();
    await p.gate().review();
    expect(p.sent()).toEqual({ "a.ts": ["-one", "+eno"] });
    expect(fingerprint()).toEqual(before);
    expect(p.sh("ls ..")).not.toContain("ran");
  });
});
