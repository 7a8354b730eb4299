import { describe, expect, test } from "vitest";
import { analyse, runsOf } from "./support.ts";

const runOf = async (command: string, program: string) =>
  (await runsOf(command)).findLast((run) => run.program === program);

describe("the success of a call", () => {
  test.each([
    "check",
    "cd src && check && echo done",
    "echo start; check",
    "check > log 2>&1",
    "check || exit 1",
    "check || { echo failed; exit 1; }; echo done",
    "check || false",
    "if ! check; then exit 2; fi; echo done",
    "set -o pipefail; check | tail -5",
    "echo y | check",
    "(cd src && check)",
    "bash -c check",
    "bash -ec 'check; echo done'",
    "bash -euo pipefail -c 'check | cat; echo done'",
    "timeout 60 env CI=1 npx check",
    "docker compose exec app check",
    "f() { check; }; f",
    "f() { check || return 1; echo done; }; f",
    "out=$(check)",
    "check > log; code=$?; tail log; exit $code",
    "check; exit",
  ])("%j proves that the check passed", async (command) => {
    expect((await runOf(command, "check"))?.proven).toBe(true);
  });

  test.each([
    "check | tail -5",
    "check || true",
    "check || echo failed",
    "check; echo done",
    "check; echo $?",
    "check &",
    "check & wait",
    "! check",
    "true || check",
    "check || exit 0",
    "echo $(check)",
    "export out=$(check)",
    "if check; then echo ok; fi",
    "if [ -f a ]; then check; fi",
    "[ -f a ] || exit 0; check",
    "check && echo ok || echo failed",
    "bash -ec 'check && echo ok; echo done'",
    "bash -ec 'set +e; check; echo done'",
    "set -o pipefail; bash -c 'check | cat'",
    "(set -o pipefail); check | cat",
    "for a in $LIST; do check; done",
    "find . -exec check {} ';'",
    "docker compose exec -d app check",
    "tmux new -d check",
    `python3 -c "import os; os.system('check')"`,
    "check; tail log; exit $?",
    // zsh has no such variable, and in Claude Code's shell `set -e` does nothing.
    "check | tail; exit ${PIPESTATUS[0]}",
    "set -e; check; echo done",
  ])("%j does not", async (command) => {
    expect(await runOf(command, "check")).not.toHaveProperty("proven");
  });
});

test.each([
  ["a && b && last", ["a", "b"]],
  ["a; last", []],
  ["a || last", []],
  ["a || b && last", []],
  ["a | b && last", ["b"]],
  ["a || exit 1; last", ["a"]],
  ["if a; then last; fi", ["a"]],
  ["if a; then b; else last; fi", []],
  ["a && (b; last)", ["a"]],
  ["a && sudo last", ["a"]],
  ["while a; do b || continue; last; done", ["a", "b"]],
])("in %j, the last command runs only after %j succeeded", async (command, expected) => {
  const { effects } = await analyse(command);
  const { after = [] } = await runOf(command, "last");
  expect(after.map((index) => effects[index].program)).toEqual(expected);
});

test.each([
  ["tool", undefined],
  ["A=1 B='x y' tool", { A: "1", B: "x y" }],
  ["A=1 sudo env B=$X tool", { A: "1", B: "…" }],
  ["export A=1; B=2; A=3; tool", { A: "3" }],
  ["A=1 other; tool", undefined],
  ["(export A=1); tool", undefined],
  ["A=1 ssh prod tool", undefined],
])("%j gives the tool the environment %j", async (command, env) => {
  expect((await runOf(command, "tool")).env).toEqual(env);
});

test("a run names the runs that it is piped to", async () => {
  const { effects } = await analyse("curl x | sudo sh | cat; ls");
  const pipes = effects
    .slice(1)
    .flatMap((run) => run.pipedTo?.map((to) => `${run.program}>${effects[to].program}`) ?? []);
  expect(pipes).toEqual(expect.arrayContaining(["curl>sudo", "curl>sh", "sh>cat"]));
  expect(pipes).not.toContain("cat>ls");
});

test.each([
  ["ls -la && git status | head -5 2>/dev/null", true],
  ["find . -name '*.ts' | xargs grep -n x | sed -n 1,5p | awk '{print $1}'", true],
  ["cd src; bash -c 'cat index.ts'", true],
  ["ls > list", false],
  ["npm test", false],
  ["git checkout main", false],
  ["git diff --output=a", false],
  ["sed -n 'w out' a", false],
  [`awk '{print > "out"}' a`, false],
  ["find . -exec tool {} +", false],
  ["bash deploy", false],
  ["./ls", false],
  ["ls $(tool)", false],
  ["ls 'a", false],
])("%j only reads: %s", async (command, readOnly) => {
  expect((await analyse(command)).readOnly ?? false).toBe(readOnly);
});
