import { describe, expect, test, vi } from "vitest";
import { memoryFiles } from "../../src/files.ts";
import { ancestors, dirname, normalize, relative, resolve } from "../../src/paths/path.ts";
import { effectsOf } from "../../src/tools/effects-of.ts";
import { analyse, files, touched, workspace } from "./support.ts";

const APP = "/home/dev/app";

describe("what a command touches", () => {
  test.each([
    ["echo a > out.txt 2> err.txt", [`write ${APP}/out.txt`, `write ${APP}/err.txt`]],
    ["npm test > /dev/null 2>&1", []],
    ["tar xf a.tgz -C /srv", ["write /srv/…"]],
    ["curl --max-redirs 3 https://a.test", ["fetch https://a.test"]],
    ["echo a | tee -a one two", [`write ${APP}/one`, `write ${APP}/two`]],
    ["sed -i.bak s/a/b/ one", [`write ${APP}/one`]],
    ["sed -i '' -e s/a/b/ one", [`write ${APP}/one`]],
    ["perl -pi -e s/a/b/ one", [`write ${APP}/one`]],
    ["awk -i inplace 1 one", [`write ${APP}/one`]],
    ["sort -o one two", [`write ${APP}/one`]],
    ["dd if=one of=~/two", ["write /home/dev/two"]],
    ["cp one two", [`write ${APP}/two`]],
    ["cp /x/spec.md docs", [`write ${APP}/docs/spec.md`]],
    ["cp -t docs one", [`write ${APP}/docs/one`]],
    ["mv one two", [`write -r ${APP}/two`, `delete ${APP}/one`, `write -r ${APP}/one`]],
    ["rm docs/*.md", [`delete ${APP}/docs/spec.md`]],
    ["rm -r docs/*", [`delete -r ${APP}/docs (contents)`]],
    ["rm -r ''", []],
    ["git checkout src/index.ts", [`write -r ${APP}/src/index.ts`]],
    ["git -C src rm index.ts", [`delete ${APP}/src/index.ts`]],
    ["git apply <<EOF\n--- a/one\n+++ b/one\nEOF", [`write ${APP}/one`]],
    ["cd src && git show HEAD:docs/spec.md", [`read ${APP}/docs/spec.md`]],
    ["grep -r x docs", [`read -r ${APP}/docs`, `read -r ${APP}/docs/…`]],
    ["curl -so one example.com/a", ["fetch http://example.com/a", `write ${APP}/one`]],
    ["wget https://example.com/a.tgz", ["fetch https://example.com/a.tgz", `write ${APP}/a.tgz`]],
    [`python3 -c "open('one', 'w').write('x')"`, [`write ${APP}/one`]],
    [`python3 -c "p = Path('docs') / 'spec.md'; p.write_text('x')"`, [`write ${APP}/docs/spec.md`]],
    [`node -e "fs.unlinkSync('one')"`, [`delete ${APP}/one`]],
    ["cat 'naïve \"文\" $x.txt'", [`read ${APP}/naïve "文" $x.txt`]],
    ["cat one\r\ncat two\r\n", [`read ${APP}/one`, `read ${APP}/two`]],
    ["rm f{1..3}", [`delete ${APP}/f1`, `delete ${APP}/f2`, `delete ${APP}/f3`]],
  ])("%j", async (command, expected) => {
    expect(await touched(command)).toEqual(expected);
  });

  test.each([
    ["echo hi > a", "hi\n"],
    ["cat > a <<EOF\nin $HOME, $X\nEOF", "in /home/dev, …\n"],
    ["printf '%s=%s\\n' a 1 b 2 | tee a", "a=1\nb=2\n"],
    ["sed -i 's/old/new/' a", "…new…"],
    ["date > a", undefined],
  ])("the text written by %j is known as far as it can be", async (command, content) => {
    const { effects } = await analyse(command);
    expect(effects.filter((effect) => effect.kind === "write").map((effect) => effect.content)).toEqual([content]);
  });

  test.each([
    ["rm a", `${APP}/a`, "exact"],
    ['rm "logs/$DAY"', `${APP}/logs/…`, "under"],
    ['rm "$DIR/.env"', "…/.env", "name"],
    ['rm "$DIR/../.env"', "…/.env", "name"],
    ['cd "$DIR"; rm a', "…/a", "name"],
    ["ssh prod rm /srv/a", "…/srv/a", "name"],
    ['rm "$FILE"', "…", "unknown"],
  ])("%j says how well its path is known", async (command, path, certainty) => {
    expect((await analyse(command)).effects.at(-1)).toMatchObject({ kind: "delete", path, certainty });
  });
});

describe("symbolic links", () => {
  test.each([
    ["cat settings", [`read ${APP}/settings -> ${APP}/.env`]],
    ["echo > shared/new/file", [`write ${APP}/shared/new/file -> /opt/shared/new/file`]],
    ["rm -r shared", [`delete -r ${APP}/shared`]],
    ["rm -r shared/", [`delete -r ${APP}/shared -> /opt/shared`]],
    ["rm -r shared/../other", [`delete -r ${APP}/other -> /opt/other`]],
    ['rm -r "shared/$X"', [`delete -r ${APP}/shared/… -> /opt/shared/…`]],
  ])("%j", async (command, expected) => {
    expect(await touched(command)).toEqual(expected);
  });
});

describe("tools", () => {
  test.each([
    ["Read", { file_path: " src/../a.ts " }, [`read ${APP}/a.ts`]],
    ["Read", { file_path: "~/a*" }, ["read /home/dev/a*"]],
    ["Edit", { file_path: "settings" }, [`write ${APP}/settings -> ${APP}/.env`]],
    ["NotebookEdit", { notebook_path: "a.ipynb" }, [`write ${APP}/a.ipynb`]],
    ["mcp__morph__edit_file", { path: "a.ts" }, [`write ${APP}/a.ts`]],
    ["mcp__fs__read_multiple_files", { paths: ["a", "b"] }, [`read ${APP}/a`, `read ${APP}/b`]],
    ["Artifact", { file_paths: ["a"], out_dir: "out" }, [`read ${APP}/a`, `write ${APP}/out`]],
    ["Grep", { path: "docs", output_mode: "count" }, []],
    ["Glob", { pattern: ".env" }, []],
    ["WebFetch", { url: "https://example.com/" }, ["fetch https://example.com/"]],
    ["Read", null, []],
    ["Bash", { command: 7 }, []],
  ])("%s %j", async (tool, input, expected) => {
    expect(await touched({ tool, input })).toEqual(expected);
  });

  test("a write carries its text, however long", async () => {
    const content = "x".repeat(5_000_000);
    const path = `${APP}/a`;
    expect(await effectsOf({ tool: "Write", input: { file_path: "a", content } }, workspace, files)).toEqual({
      effects: [
        { kind: "tool", tool: "Write" },
        { kind: "write", path, real: path, certainty: "exact", recursive: false, change: "overwrite", content },
      ],
    });
  });
});

describe("file facts", () => {
  async function lookups(command: string) {
    const asked: string[] = [];
    const spy = (method: "stat" | "list" | "read") => (path: string) => {
      asked.push(`${method} ${path}`);
      return files[method](path) as never;
    };
    await touched(command, workspace, { stat: spy("stat"), list: spy("list"), read: spy("read") });
    return asked;
  }

  test.each(["npm test 2>&1 | tail -40", "git status && git diff main", "ls src/*.ts", "git commit -m 'a b'"])(
    "%j needs none",
    async (command) => {
      expect(await lookups(command)).toEqual([]);
    },
  );

  test("each is asked for once", async () => {
    expect(await lookups("cat src/*.ts; head src/*.ts")).toEqual([`list ${APP}/src`, `stat ${APP}/src/index.ts`]);
  });

  test("a search never opens an `.env` that is a pipe", async () => {
    const read = vi.fn();
    const stat = async (realPath: string) => ({ kind: "other" as const, size: 0, mtimeMs: 0, realPath });
    await touched("grep -r KEY .", workspace, { ...files, stat, read });
    expect(read).not.toHaveBeenCalled();
  });

  test.each([
    ["grep -r KEY .", false],
    ["/bin/grep -r KEY .", true],
    ["/bin/grep -r TODO .", false],
    ["/bin/grep -riE 'todo|^api_?key' .", true],
    ["rg --hidden KEY", false],
    ["rg --hidden --no-ignore KEY", true],
  ])("%j reads an `.env` that git ignores: %s", async (command, reads) => {
    const disk = memoryFiles({ [`${APP}/.env`]: "API_KEY=1\n", [`${APP}/.gitignore`]: "dist\r\n/.env*\r\n" });
    expect((await touched(command, workspace, disk)).includes(`read ${APP}/.env`)).toBe(reads);
  });

  test.each([
    [{}, true],
    [{ ".gitignore": "/.env\napi/.env\n" }, true],
    [{ ".gitignore": ".env\n" }, false],
    [{ ".gitignore": "packages/*/.env\n" }, false],
    [{ ".gitignore": "api/\n" }, false],
    [{ "packages/api/.gitignore": "/.env\n" }, false],
  ])("with %j, a search reads a package's `.env`: %s", async (ignores, reads) => {
    const tree = Object.entries({ "packages/api/.env": "API_KEY=1\n", ...ignores });
    const disk = memoryFiles(Object.fromEntries(tree.map(([path, text]) => [`${APP}/${path}`, text])));
    for (const command of ["grep -r KEY .", "grep -r KEY packages"])
      expect((await touched(command, workspace, disk)).includes(`read ${APP}/packages/api/.env`)).toBe(reads);
  });

  test("a path is still reported when the disk fails", async () => {
    const fail = () => Promise.reject(new Error("EACCES"));
    expect(await touched("cat .env", workspace, { stat: fail, list: fail, read: fail })).toEqual([`read ${APP}/.env`]);
  });
});

describe("Windows and file systems that ignore case", () => {
  const windows = {
    cwd: "c:\\Users\\Dev\\app",
    root: "C:\\Users\\Dev\\app",
    home: "C:\\Users\\Dev",
    temp: ["C:\\Temp"],
    caseSensitive: false,
  };
  const disk = memoryFiles({ "C:/Users/Dev/app/.env": "" });

  test.each([
    ["cat /c/Users/Dev/a", ["read C:/Users/Dev/a"]],
    ["cat 'd:\\data\\..\\a'", ["read D:/a"]],
    ["CAT.EXE .EN*", ["read C:/Users/Dev/app/.env"]],
    ["cd /d && rm -r ../x", ["delete -r D:/x"]],
    ["rm -r /c/*", ["delete -r C:/ (contents)"]],
    ['rm -r "$TEMP/x" ~', ["delete -r C:/Temp/x", "delete -r C:/Users/Dev"]],
    [{ tool: "Read", input: { file_path: "src\\a.ts" } }, ["read C:/Users/Dev/app/src/a.ts"]],
    [{ tool: "Read", input: { file_path: "\\\\?\\C:\\a" } }, ["read C:/a"]],
    [{ tool: "Read", input: { file_path: "\\\\server\\share\\a\\..\\..\\b" } }, ["read //server/share/b"]],
  ])("%j", async (call, expected) => {
    expect(await touched(call, windows, disk)).toEqual(expected);
  });

  test("a backslash is part of the name elsewhere", () => {
    expect(resolve("/app", "a\\b")).toBe("/app/a\\b");
  });

  test("a root is its own folder", () => {
    expect(["/", "C:/", "//server/share"].map(dirname)).toEqual(["/", "C:/", "//server/share"]);
    expect(ancestors(normalize("c:\\a\\b\\"))).toEqual(["C:/a/b", "C:/a", "C:/"]);
  });

  test("letter case only matters where the file system says so", () => {
    expect(relative("/Users/dev", "/users/DEV/App", false)).toBe("App");
    expect(relative("/Users/dev", "/users/DEV/App", true)).toBeUndefined();
    expect(relative("/app", "/app-old", true)).toBeUndefined();
  });
});
