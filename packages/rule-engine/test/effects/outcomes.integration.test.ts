// Random scripts of three commands that only print their names are run in Bash, with each mix of exit statuses.
import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "./support.ts";

const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const FORMS = [
  (a, b) => `${a} && ${b}`,
  (a, b) => `${a} || ${b}`,
  (a, b) => `${a}; ${b}`,
  (a, b) => `{ ${a}; } | { ${b}; }`,
  (a, b) => `if ${a}; then ${b}; fi`,
  (a, b) => `if ! { ${a}; }; then exit 1; else ${b}; fi`,
  (a, b) => `{ ${a}; }; code=$?; ${b}; exit $code`,
  (a, b) => `f() { ${a} || return; }; f && ${b}`,
  (a, b) => `out=$( ${a} ) && ${b}`,
  (a, b) => `for i in 1; do ${a} || break; ${b}; done`,
  (a) => `( ${a} )`,
  (a) => `bash -ec ${quote(a)}`,
  (a) => `set -o pipefail; ${a}`,
  (a) => `set -e; ${a}`,
];

const { script } = fc.letrec((tie) => ({
  script: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("one", "two", "three", "one", "two", "three", "true", "false", "exit 0", "exit 1"),
    ...[1, 2, 3].map(() =>
      fc.tuple(fc.constantFrom(...FORMS), tie("script"), tie("script")).map(([form, a, b]) => form(a, b)),
    ),
  ),
}));

/** For each mix of statuses, what the commands did and then the status of the call, which runs as in Claude Code. */
function runInBash(command: string): string[][] {
  const driver = `
    step() { echo "$1:$2" >&3; return "$2"; }
    one() { step one $((mix & 1)); }; two() { step two $((mix >> 1 & 1)); }; three() { step three $((mix >> 2)); }
    export -f step one two three
    for mix in {0..7}; do export mix; (eval "$1") 3>&1 >/dev/null && echo passed || echo failed; done`;
  const { stdout } = spawnSync("bash", ["-c", driver, "bash", command], {
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  });
  return stdout.split(/(?<=(?:passed|failed)\n)/).map((run) => run.trim().split("\n"));
}

test("what the analysis takes for certain about exit statuses is true in Bash", async () => {
  let claims = 0;
  await fc.assert(
    fc.asyncProperty(script, async (command) => {
      const { effects } = await analyse(command);
      const steps = effects.filter(({ program }) => /^(?:one|two|three)$/.test(program));
      const needs = (run, name) => run.after?.some((index) => effects[index].program === name);
      const runs = runInBash(command);
      expect(runs).toHaveLength(8);
      for (const lines of runs) {
        for (const { program } of steps.filter(({ proven }) => proven && lines.at(-1) === "passed")) {
          expect(lines).toContain(`${program}:0`);
          claims++;
        }
        for (const [at, line] of lines.slice(0, -1).entries()) {
          const own = steps.filter(({ program }) => line.startsWith(program));
          for (const name of ["one", "two", "three"].filter((name) => own.every((run) => needs(run, name))))
            expect(lines.slice(0, at)).toContain(`${name}:0`);
        }
      }
    }),
    process.env.FUZZ_SECONDS ? {} : { numRuns: 80 },
  );
  expect(claims).toBeGreaterThan(40);
});
