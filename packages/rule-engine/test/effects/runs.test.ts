import { describe, expect, test } from "vitest";
import { analyse, runsOf } from "./support.ts";

const commandsOf = async (command: string, options = {}) =>
  (await runsOf(command, options)).map((run) => run.argv.join(" "));

describe("a run", () => {
  test("has its program, operands, flags in every spelling, input and folder", async () => {
    const [, run] = await runsOf(`echo "$X" | /usr/bin/git -C api commit -nm 'a b' src`);
    expect(run).toEqual({
      kind: "run",
      program: "git",
      argv: ["/usr/bin/git", "-C", "api", "commit", "-nm", "a b", "src"],
      source: "/usr/bin/git -C api commit -nm 'a b' src",
      operands: ["commit", "src"],
      doubtful: [],
      flags: ["-nm", "-n", "--no-verify", "-m", "-m=a b", "--message", "--message=a b"],
      stdin: "…\n",
      cwd: "/home/dev/app/api",
      proven: true,
    });
  });

  test.each([
    ["git commit -m --no-verify", "--no-verify", false],
    ["git commit --no-veri", "--no-verify", true],
    ["git push --force --no-force", "--force", false],
    ["git push origin +main", "--force", true],
    ["kill -19 7", "-9", false],
    ["git push origin :old", "--delete", true],
    ["git branch -df old", "-D", true],
    ["git restore a", "--worktree", true],
    ["python3 seed.py --dry-run", "--dry-run", true],
    ["git checkout src", "--", true],
    ["git checkout docs", "--", false],
    ["git checkout main --", "--", false],
    ["git -c a=b log", "-c", false],
    ["kubectl delete pod a --dry-run=client", "--dry-run", true],
    ["kubectl delete pod a --dry-run=none", "--dry-run", false],
    ["terraform apply --destroy", "-destroy", true],
    ["docker compose -f a.yml down -v", "--volumes", true],
  ])("of %j has %s: %s", async (command, flag, has) => {
    const [run] = await runsOf(command);
    expect(run?.flags.includes(flag)).toBe(has);
  });

  test.each([
    ["kubectl -n prod delete pod a", ["delete", "pod", "a"], []],
    ["terraform -chdir=infra destroy -var a=b", ["destroy"], []],
    ["pnpm --filter api publish", ["publish"], []],
    ["git push origin +main", ["push", "origin", "+main", "main"], []],
    ["make STAGE=prod deploy", ["STAGE=prod", "deploy"], [0, 1]],
    ["deployer STAGE=prod deploy", ["STAGE=prod", "deploy"], [0]],
    ["deployer --env prod release -- -x", ["prod", "release", "-x"], [0]],
  ])("of %j has the operands %j", async (command, operands, doubtful) => {
    expect((await runsOf(command))[0]).toMatchObject({ operands, doubtful });
  });

  test("is reported for each wrapper and for what it wraps", async () => {
    expect(await commandsOf("sudo -u a env B=1 timeout 5 npx tool@2 go")).toEqual([
      "sudo -u a env B=1 timeout 5 npx tool@2 go",
      "env B=1 timeout 5 npx tool@2 go",
      "timeout 5 npx tool@2 go",
      "npx tool@2 go",
      "tool go",
    ]);
  });

  test.each([
    ["npm -g i zod", "npm install -g zod"],
    ["docker-compose down -v", "docker compose down -v"],
    ["docker container rm web", "docker rm web"],
    ["git-stash clear", "git stash clear"],
    ["bash -x ./deploy.sh prod", "./deploy.sh prod"],
    ["python3 manage.py flush", "manage.py flush"],
    ["yarn run jest -u", "jest -u"],
    ["bun run prisma db push", "prisma db push"],
    ["devbox run git status", "git status"],
  ])("of %j is also reported as %j", async (command, usual) => {
    expect(await commandsOf(command)).toEqual([command, usual]);
  });

  test.each([
    ["cd missing; tool", ["/home/dev/app", "/home/dev/app/missing"]],
    ["if a; then cd src; else cd docs; fi; tool", ["/home/dev/app/docs", "/home/dev/app/src"]],
    ["git status; cat a; cd missing; tool", ["/home/dev/app", "/home/dev/app/missing"]],
    ["cd src; tool", ["/home/dev/app/src"]],
    ["cd missing && tool", ["/home/dev/app/missing"]],
    ["cd missing || exit; tool", ["/home/dev/app/missing"]],
    ["mkdir new; cd new; tool", ["/home/dev/app/new"]],
    ["cd missing; cd /tmp; tool", ["/tmp"]],
  ])("at the end of %j may be in %j", async (command, folders) => {
    const runs = (await runsOf(command)).filter((run) => run.program === "tool");
    expect(runs.map((run) => run.cwd)).toEqual(folders);
  });

  test("in a container gets the text that was piped to it", async () => {
    const runs = await runsOf("docker compose exec -T db psql -U a <<< 'drop table b'");
    expect(runs.at(-1)).toMatchObject({ program: "psql", stdin: "drop table b\n", cwd: "…" });
  });

  test("is reported once for each value that a variable may have", async () => {
    expect(await commandsOf("case $1 in a) x=1;; *) x=2;; esac; tool $x $x")).toEqual(["tool 1 1", "tool 2 2"]);
  });
});

describe("wrappers named by the user", () => {
  test.each([
    ["with-env tool go", "with-env", "tool go"],
    ["with-env --stage prod git status", "with-env", "git status"],
    ["my exec -q -- tool go", "my exec", "tool go"],
    ["my build tool go", "my exec", "my build tool go"],
  ])("%j with the wrapper %j ends in %j", async (command, wrapper, inner) => {
    expect((await commandsOf(command, { wrappers: [wrapper] })).at(-1)).toBe(inner);
  });

  test("hide nothing that the program does itself", async () => {
    const { effects } = await analyse("cat .env", { wrappers: ["cat"] });
    expect(effects.at(-1)).toMatchObject({ kind: "read", path: "/home/dev/app/.env" });
  });
});
