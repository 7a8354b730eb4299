import { expect, test } from "vitest";
import { readAhead } from "../../src/mod/read-ahead.ts";

/** Files whose size is the number of changes so far. */
function setUp() {
  const disk = { size: 0, asked: [] as string[] };
  const change = async () => void disk.size++;
  const files = readAhead({
    read: async () => "",
    list: async () => [],
    write: change,
    rename: change,
    remove: change,
    async stat(path) {
      disk.asked.push(path);
      if (path === "/locked") throw new Error("EACCES");
      return { kind: "file", size: disk.size, mtimeMs: 0, realPath: path };
    },
  });
  const judge = (...paths: string[]) => files.during(undefined, () => Promise.all(paths.map(files.stat)));
  return { disk, files, judge };
}

test("habitual paths and the call's own are asked for first, and only once", async () => {
  const { disk, files, judge } = setUp();
  await judge("/settings", "/a");
  await judge("/settings", "/b");
  disk.asked = [];
  await files.during("/c", async () => {
    expect(disk.asked).toEqual(["/settings", "/c"]);
    await files.stat("/settings");
    await files.stat("/c");
  });
  expect(disk.asked).toEqual(["/settings", "/c"]);
});

test("nothing is asked for handlers that look at no file", async () => {
  const { disk, files } = setUp();
  for (const path of ["/a", "/b"]) await files.during(path, async () => {});
  expect(disk.asked).toEqual([]);
});

test("an early answer outlives neither a change nor its call, and an unwanted failure goes unnoticed", async () => {
  const { disk, files, judge } = setUp();
  await judge("/settings");
  await judge("/settings");
  const afterWrite = await files.during("/locked", () =>
    files.write("/settings", "").then(() => files.stat("/settings")),
  );
  await judge();
  disk.size = 7;
  expect([afterWrite?.size, (await files.stat("/settings"))?.size]).toEqual([1, 7]);
});
