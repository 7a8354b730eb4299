import { expect, test } from "vitest";
import { modFiles } from "../../src/mod/files.ts";

const statOf = (answer) => modFiles({ fs: { stat: async () => answer } }).stat("/a");

test("a link that leads nowhere is missing, but a path that the host may not look at is not", async () => {
  expect(await statOf({ kind: "other", size: 7, mtimeMs: 1, isLink: true })).toBeUndefined();
  await expect(statOf({ kind: "other", size: 0, mtimeMs: 0, isLink: true })).rejects.toMatchObject({ code: "EACCES" });
});
