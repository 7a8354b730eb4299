import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, expect, it, onTestFinished } from "vitest";
import { createLoader, isReadRejected, memoryFiles } from "../../src/index.ts";
import { nodeFiles } from "../../src/node.ts";
import { APP, bash, fired, HOME, ownRules, policyWith, read, rule, write } from "../support.ts";

const named = (name, fields = { command: name }) => JSON.stringify(rule({ name, ...fields }));
const load = (tree, folder, env = { HOME }) => createLoader({ files: memoryFiles(tree), folder, env })();
const SPEC = named("spec", { on: "write", path: "docs/spec.md" });
const worktree = (path) => ({
  [`${path}/.git`]: `gitdir: ${APP}/.git/worktrees/w\r\n`,
  [`${APP}/.git/worktrees/w/commondir`]: "../..\n",
});

describe("the project's files", () => {
  it("are those from the root down to the start folder", async () => {
    const tree = Object.fromEntries(
      [HOME, `${APP}/a`, `${APP}/a/b`, `${APP}/a/b/c`, `${APP}/z`].map((path) => [
        `${path}/.reflex/reflex.json`,
        named(path.slice(-1)),
      ]),
    );
    expect(ownRules(await policyWith(named("root"), { tree, folder: `${APP}/a/b` }))).toEqual(["root", "a", "b"]);
  });

  it("name paths from the root, and from their own folder", async () => {
    const policy = await policyWith(undefined, {
      tree: { [`${APP}/api/.reflex/reflex.json`]: SPEC },
      folder: `${APP}/api`,
    });
    expect(await fired(write(`${APP}/docs/spec.md`), policy)).toEqual(["spec"]);
    expect(await fired(write("docs/spec.md"), policy)).toEqual(["spec"]);
    expect(await fired(write(`${APP}/web/docs/spec.md`), policy)).toEqual([]);
  });

  it("come from the main checkout when a worktree has none", async () => {
    const policy = await policyWith(SPEC, { tree: worktree("/work/w"), folder: "/work/w" });
    expect(policy.workspace).toMatchObject({ root: "/work/w", main: APP, projectFile: "/work/w/.reflex/reflex.json" });
    expect(await fired(write("docs/spec.md"), policy)).toEqual(["spec"]);
  });

  it("are a worktree's own when it has them", async () => {
    const tree = { ...worktree("/work/w"), "/work/w/.reflex/reflex.json": named("own") };
    expect(ownRules(await policyWith(SPEC, { tree, folder: "/work/w" }))).toEqual(["own"]);
  });

  it("are found outside git", async () => {
    const policy = await load({ "/srv/site/.reflex/reflex.json": SPEC, "/srv/site/docs/": "" }, "/srv/site/docs");
    expect([policy.workspace.root, ownRules(policy)]).toEqual(["/srv/site", ["spec"]]);
  });

  it("are found in a worktree made by git, under a name with spaces and quotes", async () => {
    const base = realpathSync(mkdtempSync(`${tmpdir()}/rule 'engine' é-`));
    onTestFinished(() => rmSync(base, { recursive: true }));
    const git = (...args) =>
      execFileSync("git", args, { cwd: `${base}/main`, env: { PATH: process.env.PATH, HOME: base }, stdio: "pipe" });
    mkdirSync(`${base}/main/.reflex`, { recursive: true });
    git("init");
    git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "Start");
    git("worktree", "add", "../side");
    writeFileSync(`${base}/main/.reflex/reflex.json`, SPEC);
    const policy = await createLoader({ files: nodeFiles, folder: `${base}/side`, env: { HOME: base } })();
    expect([policy.workspace.main, ownRules(policy)]).toEqual([`${base}/main`, ["spec"]]);
  });
});

it("reads the user's file from XDG_CONFIG_HOME", async () => {
  const policy = await load({ "/cfg/reflexkit/reflex.json": named("user") }, APP, { HOME, XDG_CONFIG_HOME: "/cfg" });
  expect(ownRules(policy)).toEqual(["user"]);
  expect(await fired(write("/cfg/reflexkit/reflex.json"), policy)).toContain("self/rule-files");
});

describe("the project's boundary", () => {
  it("takes in a worktree that the agent enters later", async () => {
    const policy = await policyWith(SPEC, { tree: worktree("/work/w") });
    expect(await fired({ ...write("docs/spec.md"), cwd: "/work/w" }, policy)).toEqual(["spec"]);
    expect(await fired({ ...bash("rm -rf dist"), cwd: "/work/w" }, policy)).toEqual([]);
  });

  it("takes in another worktree of a bare repository, but not the repository", async () => {
    const linked = (name) => ({
      [`/work/${name}/.git`]: `gitdir: /work/app.git/worktrees/${name}\n`,
      [`/work/app.git/worktrees/${name}/commondir`]: "../..\n",
    });
    const policy = await load({ ...linked("a"), ...linked("b"), "/work/a/.reflex/reflex.json": SPEC }, "/work/a");
    expect(policy.workspace).toMatchObject({ main: "/work/a", repository: "/work/app.git" });
    expect(await fired({ ...write("docs/spec.md"), cwd: "/work/b" }, policy)).toEqual(["spec"]);
    expect(await fired({ ...bash("rm -rf dist"), cwd: "/work/b" }, policy)).toEqual([]);
    expect(await fired("rm -rf ../app.git", policy)).toEqual(["files/delete-outside"]);
  });

  it("takes in Claude Code's own worktrees from the main checkout", async () => {
    const policy = await policyWith(SPEC);
    expect(await fired(write(".claude/worktrees/w/docs/spec.md"), policy)).toEqual(["spec"]);
    expect(await fired("rm -rf .claude/worktrees/w", policy)).toEqual([]);
  });

  it("takes in every worktree when asked what may be read", async () => {
    const policy = await policyWith(named("private", { on: "read", path: "src/private" }), {
      tree: worktree("/work/w"),
    });
    expect(await isReadRejected("/work/w/src/private/a.ts", policy)).toBe(true);
  });

  it("judges a link by its target, unless the caller resolves links itself", async () => {
    const policy = await policyWith(undefined, {
      tree: { [`${APP}/.env`]: "", [`${APP}/notes`]: { link: `${APP}/.env` } },
    });
    expect(await isReadRejected("notes", policy)).toBe(true);
    expect(await isReadRejected("notes", policy, { followLinks: false })).toBe(false);
    expect(await isReadRejected(".env", policy, { followLinks: false })).toBe(true);
  });

  it("does not follow the agent into another repository", async () => {
    const policy = await policyWith(undefined, { tree: { "/work/other/.git/HEAD": "" } });
    expect(await fired({ ...bash("rm -rf src"), cwd: "/work/other" }, policy)).toEqual(["files/delete-outside"]);
  });

  it("holds when the project is reached through a link", async () => {
    const policy = await policyWith(SPEC, { tree: { "/link": { link: APP } }, folder: "/link" });
    expect(await fired("rm -rf /link/dist", policy)).toEqual([]);
    expect(await fired(write("/link/docs/spec.md"), policy)).toEqual(["spec"]);
  });

  it.each([HOME, "/", `${HOME}/notes`])("never takes in all of the home folder, from %s", async (folder) => {
    const policy = await load({ [`${HOME}/.git/HEAD`]: "", [`${HOME}/notes/`]: "" }, folder);
    expect(await fired("rm -rf ~/Documents", policy)).toEqual(["files/delete-outside"]);
  });

  it("guards a home folder that lies in a temporary one", async () => {
    const policy = await load({}, "/tmp/t/app", { HOME: "/tmp/t/home" });
    expect(await fired("rm -rf ~/Documents", policy)).toEqual(["files/delete-outside"]);
    expect(await fired("rm -rf /tmp/other", policy)).toEqual([]);
  });
});

describe("letter case", () => {
  it("is ignored on a Windows drive", async () => {
    const tree = { "C:/Work/app/.git/HEAD": "", "C:/Work/app/.reflex/reflex.json": SPEC };
    const policy = await load(tree, "c:\\Work\\app", { USERPROFILE: "C:\\Users\\Dev" });
    expect(policy.workspace.userFile).toBe("C:/Users/Dev/.config/reflexkit/reflex.json");
    expect(await fired(write("c:\\work\\APP\\Docs\\Spec.md"), policy)).toEqual(["spec"]);
    expect(await fired("rm -rf /c/Users/dev", policy)).toContain("files/delete-root-or-home");
  });

  it("is ignored where the file system ignores it, and only there", async () => {
    const folding = await policyWith(undefined, { tree: { [APP.toUpperCase()]: { link: APP } } });
    expect(await fired(read(".ENV"), folding)).toEqual(["secrets/env-file"]);
    expect(await fired(read(".ENV"), await policyWith())).toEqual([]);
  });
});
