import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createLoader, formatProblem, memoryFiles } from "../../src/index.ts";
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

describe("a file that breaks", () => {
  const CONFLICT = "{\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n}";

  it.each([
    [CONFLICT, "It has a merge conflict."],
    ['{ "rules": [{ "name": "ha', "This text has no closing quote on its line."],
    ["", "It is empty."],
    ["\0\0\0", "It is not UTF-8 text."],
  ])("keeps its last good rules over %j, in this process and the next", async (text, cause) => {
    const { home, file, save, options } = project();
    const newLoader = () => createLoader({ ...options, cache: fileCache(`${home}/cache`, "1") });
    const [cached, uncached] = [newLoader(), createLoader(options)];
    save("mine");
    await Promise.all([cached(), uncached()]);

    writeFileSync(file, text);
    for (const load of [cached, uncached, newLoader(), newLoader()]) {
      const policy = await load();
      expect(await fired("make", policy)).toEqual(["mine"]);
      expect(policy.problems).toMatchObject([{ cause, off: "changes", mayHideOptOut: true }]);
      expect(formatProblem(policy.problems[0])).toContain("the last good version of this file stays in force");
    }

    save("repaired");
    const policy = await cached();
    expect([ownRules(policy), policy.problems]).toEqual([["repaired"], []]);
  });

  it("is off when it was never good, and has no rules once it says {}", async () => {
    const { file, save, options } = project();
    const load = createLoader(options);
    writeFileSync(file, CONFLICT);
    expect((await load()).problems).toMatchObject([{ off: "file", line: 2 }]);
    save("mine");
    await load();
    writeFileSync(file, "{}");
    expect([ownRules(await load()), (await load()).problems]).toEqual([[], []]);
  });
});

describe("settings given in code", () => {
  const files = memoryFiles({ [PROJECT_FILE]: JSON.stringify({ rules: rule({ command: "make" }), disable: "git" }) });
  const settings = { rules: [rule({ name: "given", command: "make" })], enable: ["git"] };
  const options = { files, folder: APP, env: { HOME }, settings };

  it("apply beside the files, which cannot weaken them", async () => {
    expect(await fired("make; git push -f", await createLoader(options)())).toEqual([
      "given",
      "mine",
      "git/force-push",
    ]);
  });

  it("apply alone when no file is to be read", async () => {
    expect(await fired("make", await createLoader({ ...options, settingsFiles: false })())).toEqual(["given"]);
  });

  it("are refused when they have a mistake", async () => {
    const load = createLoader({ ...options, settings: { rules: [rule({ comand: "make" })] } });
    await expect(load()).rejects.toThrow('Rule "mine": "comand" is not a known key. Did you mean "command"?');
  });
});
