import { ABSENT, fromText } from "@reflexkit/worktree";
import { expect, test } from "vitest";
import { foreignFolder, isBulkData } from "../../src/selection/kinds.ts";

const rows = (count, row, separator = "\n") => Array.from({ length: count }, (_, index) => row(index)).join(separator);
const customer = (index) => ({ id: index, name: `Customer ${index}`, mail: `c${index}@example.com` });
const table = (count) => rows(count, (index) => `${index},Ada,ada@example.com`);

test.each([
  ["export.csv", table(500), true],
  ["test/people.csv", table(5), false],
  ["events.jsonl", rows(50, (index) => JSON.stringify(customer(index))), true],
  [
    "customers.json",
    JSON.stringify(
      Array.from({ length: 60 }, (_, index) => customer(index)),
      null,
      2,
    ),
    true,
  ],
  ["customers.json", `[${rows(500, (index) => JSON.stringify(customer(index)), ",")}]`, true],
  ["dump.sql", rows(500, (index) => `INSERT INTO customers VALUES (${index}, 'Ada');`), true],
  ["dump.sql", `INSERT INTO customers VALUES ${rows(500, (index) => `(${index},'Ada','Quince')`, ",")};`, true],
  ["export", rows(500, (index) => `${index}|Ada|Quince`), true],
  ["server.log", "started", true],
  ["schema.sql", `CREATE TABLE wide (\n${rows(300, (index) => `  column_${index} TEXT NOT NULL,`)}\n);`, false],
  ["notes.txt", rows(300, (index) => `Sentence ${index} says something.`), false],
  ["table.ts", rows(500, (index) => `export const value${index} = compute(${index});`), false],
])("a program's new %s is bulk data or not (%#)", (name, text, expected) => {
  expect(isBulkData(name, { before: ABSENT, after: fromText(text) })).toBe(expected);
});

test("an edit tool's small change of a large table is reviewed, and a program's is not", () => {
  const change = { before: fromText(table(500)), after: fromText(table(501)) };
  expect([true, false].map((byTool) => isBulkData("prices.csv", { ...change, byTool }))).toEqual([false, true]);
});

test.each([
  ["vendor/github.com/x/y.go", { committed: "v" }, "vendor/"],
  ["services/api/vendor/x/y.go", {}, "services/api/vendor/"],
  ["vendor/x/y.go", { byTool: true }, undefined],
  ["src/vendor/invoice.ts", { committed: "v" }, undefined],
  ["src/vendor/jquery.js", {}, "src/vendor/"],
  ["src/dist/normal.ts", {}, undefined],
  ["dist/index.js", {}, "dist/"],
  ["dist/install.sh", { committed: "v", after: fromText("echo hello\n") }, undefined],
  ["dist/index.js", { committed: "v", after: fromText("run();\n//# sourceMappingURL=index.js.map\n") }, "dist/"],
  ["src/distance/km.ts", {}, undefined],
])("%s with %j lies in a folder that is only named: %s", (name, change, folder) => {
  expect(foreignFolder(name, change)?.folder).toBe(folder);
});
