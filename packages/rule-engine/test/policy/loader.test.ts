import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createLoader, memoryFiles } from "../../src/index.ts";
import { fileCache, nodeFiles } from "../../src/node.ts";
import { APP, fired, HOME, ownRules, PROJECT_FILE, rule, sections } from "../support.ts";

function project() {
  const home = mkdtempSync(`${tmpdir()}/rule-engine-`);
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(`${home}/app/.reflex`, { recursive: true });
  const file = `${home}/app/.reflex/reflex.json`;
  return {
    home,
    file,
    save: (name) => writeFileSync(file, JSON.stringify(rule({ name, command: "make" }))),
    options: { files: nodeFiles, folder: `${home}/app`, env: { HOME: home } },
  };
}

describe("the loader", () => {
  it("sees a file appear, change and go", async () => {
    const { file, save, options } = project();
    const load = createLoader(options);
    expect(ownRules(await load())).toEqual([]);
    save("first");
    expect(ownRules(await load())).toEqual(["first"]);
    save("the second");
    expect(ownRules(await load())).toEqual(["the second"]);
    rmSync(file);
    expect(ownRules(await load())).toEqual([]);
  });

  it("sees a quick edit that leaves the size and the time as they were", async () => {
    let name = "aaa";
    const files = memoryFiles({ [PROJECT_FILE]: "" });
    vi.useFakeTimers({ now: 500, toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const load = createLoader({
      files: { ...files, read: async () => JSON.stringify(rule({ name, command: "x" })) },
      folder: APP,
      env: { HOME },
    });
    await load();
    name = "bbb";
    expect(ownRules(await load())).toEqual(["bbb"]);
  });

  it("gives the same policy, for two stats and no read, while nothing changes", async () => {
    const { file, save, options } = project();
    save("mine");
    utimesSync(file, 1000, 1000);
    const files = { stat: vi.fn(nodeFiles.stat), read: vi.fn(nodeFiles.read), list: vi.fn(nodeFiles.list) };
    const load = createLoader({ ...options, files });
    const first = await load();
    vi.clearAllMocks();
    expect(await load()).toBe(first);
    expect(Object.values(files).map((method) => method.mock.calls.length)).toEqual([2, 0, 0]);
  });

  it("does not ask for the sections when there is no file", async () => {
    const asked = vi.fn(sections);
    await createLoader({ ...project().options, sections: asked })();
    expect(asked).not.toHaveBeenCalled();
  });

  it("reports a file that cannot be read, and keeps the built-in rules", async () => {
    const files = { ...memoryFiles({ [PROJECT_FILE]: "" }), read: () => Promise.reject(new Error("EACCES")) };
    const policy = await createLoader({ files, folder: APP, env: { HOME } })();
    expect(policy.problems).toMatchObject([{ cause: "It cannot be read (EACCES).", off: "file", mayHideOptOut: true }]);
    expect(await fired("git stash drop", policy)).toEqual(["git/drop-stash"]);
  });

  it("reports a folder in the file's place", async () => {
    const { file, options } = project();
    mkdirSync(file);
    expect((await createLoader(options)()).problems).toMatchObject([{ cause: "It is not a file." }]);
  });
});

describe("the cache", () => {
  async function cached() {
    const { home, save, options } = project();
    const asked = vi.fn(sections);
    const load = (version = "1") =>
      createLoader({ ...options, sections: asked, cache: fileCache(`${home}/cache`, version) })();
    save("mine");
    const first = await load();
    return { save, load, first, asked, entry: `${home}/cache/${readdirSync(`${home}/cache`)[0]}` };
  }

  it("gives another loader the same rules without validating, from a private file", async () => {
    const { load, first, asked, entry } = await cached();
    expect((await load()).rules).toEqual(first.rules);
    expect(asked).toHaveBeenCalledTimes(1);
    expect(statSync(entry).mode & 0o777).toBe(0o600);
  });

  it("is passed over when the file or the version changes", async () => {
    const { save, load, asked } = await cached();
    save("mind");
    expect(ownRules(await load())).toEqual(["mind"]);
    await load("2");
    expect(asked).toHaveBeenCalledTimes(3);
  });

  it("is passed over when it is damaged", async () => {
    const { load, entry } = await cached();
    writeFileSync(entry, (await nodeFiles.read(entry)).slice(0, -9));
    expect(ownRules(await load())).toEqual(["mine"]);
  });

  it("cannot turn off a built-in rule by itself", async () => {
    const { load, entry } = await cached();
    writeFileSync(entry, (await nodeFiles.read(entry)).replace('"disable":[]', '"disable":["secrets"]'));
    expect(await fired("cat .env", await load())).toEqual(["secrets/env-file"]);
  });

  it("does no harm when it cannot be written", async () => {
    const { file, save, options } = project();
    save("mine");
    const policy = await createLoader({ ...options, cache: fileCache(`${file}/cache`, "1") })();
    expect([ownRules(policy), policy.problems]).toEqual([["mine"], []]);
  });
});
