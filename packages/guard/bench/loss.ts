// What looking for a loss and saving a copy add to a call. The commands are only judged.
import { nodeFiles } from "@reflexkit/hook-sdk/node";
import { buildToolInput, createSandbox, simulate } from "@reflexkit/hook-sdk/testing";
import { interleave, printTable, round } from "../../../bench/measure.ts";
import { createGuard } from "../dist/index.js";

const guard = createGuard({ node: () => import("../dist/node.js") });
const filesIn = (folder: (index: number) => string, count: number, text: string) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder(index)}/${index}.ts`, text.repeat(100)]));

const COMMANDS = [
  "echo new > new.txt",
  "rm -rf node_modules",
  "rm notes/0.ts",
  "rm -rf notes",
  "rm notes/*.ts",
  "git restore src/changed",
  "git reset --hard",
];

const rows = COMMANDS.map((command): Record<string, string | number> => ({ Command: `\`${command}\`` }));
for (const [unsaved, tracked] of [
  [100, 10_000],
  [1000, 100_000],
] as const) {
  const changed = (text: string) => filesIn(() => "src/changed", unsaved, text);
  const sandbox = createSandbox({
    ...filesIn((index) => `src/${index % 500}`, tracked - unsaved, "committed\n"),
    ...changed("committed\n"),
  });
  // Git reads a file again if it is as new as the index.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  sandbox.git("status");
  sandbox.write({ ...changed("unsaved\n"), ...filesIn(() => "notes", unsaved, "unsaved\n"), "node_modules/a.js": "" });

  const host = { env: sandbox.env(), files: nodeFiles, projectDir: sandbox.cwd };
  const time = (command: string) => async () => {
    const start = performance.now();
    await simulate(guard, buildToolInput("PreToolUse", "Bash", { command }, { cwd: sandbox.cwd }), host);
    return performance.now() - start;
  };
  const medians = await interleave(9, Object.fromEntries(COMMANDS.map((command) => [command, time(command)])));
  for (const [position, row] of rows.entries()) {
    row[`ms, ${unsaved} unsaved of ${tracked} files`] = round(medians[COMMANDS[position] ?? ""] ?? 0);
  }
  sandbox.remove();
}
printTable("Judging a call and saving what it would destroy, without the start of Node", rows);
