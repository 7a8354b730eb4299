import { describe, expect, test } from "vitest";
import { analyse, runsOf } from "./support.ts";

const APP = "/home/dev/app";
const changesOf = async (command: string) =>
  (await analyse(command)).effects.filter(({ kind }) => kind === "write" || kind === "delete");

test.each([
  ["echo > a", "overwrite"],
  ["echo 2>> a", "append"],
  ["sort a > a", "overwrite"],
  ["git show HEAD:a > b && mv b a", "overwrite"],
  ["echo | tee -a a", "append"],
  ["cp b a", "overwrite"],
  ["cp -n b a", "create"],
  ["ln -s b a", "create"],
  ["ln -sf b a", "overwrite"],
  ["[ -f a ] || cp b a", "create"],
  ["if [[ ! -e a ]]; then echo > a; fi", "create"],
  ["test -f a && exit; cp b a", "create"],
  ["[ -f a ] && cp b a", "overwrite"],
  ["[ -f b ] || cp b a", "overwrite"],
  ["sed -i s/x/y/ a", "edit"],
  ["sort -o a a", "edit"],
  ["grep -v x a > b && mv b a", "edit"],
  [`python3 -c "s = open('a').read(); open('a', 'w').write(s)"`, "edit"],
  [`python3 -c "open('a', 'w').write('x')"`, "overwrite"],
  [`node -e "fs.appendFileSync('a', 'x')"`, "append"],
  ["truncate -s 0 a", "overwrite"],
  ["ssh-keygen -t ed25519 -f a", "overwrite"],
  ["touch a", "metadata"],
  ["chmod +x a", "metadata"],
  ["mv a b", "move"],
  ["trash a", "move"],
  ["rm a", "remove"],
  ["rmdir a", "prune"],
  ["git restore a", "discard"],
])("%j changes a file by %s", async (command, change) => {
  expect((await changesOf(command)).find(({ path }) => path === `${APP}/a`)?.change).toBe(change);
});

test.each([
  ["cp docs/*.md src", { path: `${APP}/src/spec.md`, from: [`${APP}/docs/spec.md`] }],
  ["cat .env b | tee a", { path: `${APP}/a`, from: [`${APP}/.env`, `${APP}/b`] }],
  ["cp -r docs/. src", { path: `${APP}/src`, recursive: true, from: [`${APP}/docs`] }],
  ["rsync -a --delete docs/ src --bwlimit 500", { kind: "delete", path: `${APP}/src`, from: [`${APP}/docs`] }],
  ["rsync -a --delete docs/ web:/srv", { kind: "delete", path: "…/srv", remote: "host" }],
  ["rm .env", { existing: { kind: "file", size: 6 }, run: 1 }],
  ["rm docs/*.md", { path: `${APP}/docs/spec.md`, selected: true }],
  ["find . -name '*.log' -delete", { glob: `${APP}/**/*.log`, selected: true }],
  ["find . | xargs rm -rf", { path: APP, contents: true }],
  ["find . | grep x | xargs rm -rf", { path: `${APP}/…`, glob: `${APP}/**/…`, selected: true }],
  ["git ls-files -o | xargs rm", { glob: `${APP}/…`, selected: true }],
  ["find '[id]' -empty -delete", { glob: `${APP}/\\[id]/**/…`, change: "prune", recursive: false }],
  ["find . -type d -exec rmdir {} +", { change: "prune", recursive: false }],
  [
    "find . -maxdepth 2 -type f ! -name '*.md' -not -path './src/*' -delete",
    { filter: { type: "file", maxDepth: 2, except: [`${APP}/**/*.md`, `${APP}/**/src/**/*`] } },
  ],
])("%j says more of its path", async (command, expected) => {
  expect((await changesOf(command))[0]).toMatchObject(expected);
});

test("a path that is named, or only unknown, is not selected", async () => {
  expect((await changesOf('rm -r missing "build/$X"')).map(({ selected, existing }) => selected ?? existing)).toEqual([
    undefined,
    undefined,
  ]);
});

test("moving what `find` selects deletes nothing recursively", async () => {
  const deletes = (await changesOf("find . -type f -exec mv {} /tmp/x ';'")).filter(({ kind }) => kind === "delete");
  expect(deletes).toMatchObject([{ change: "move", recursive: false }]);
});

describe("an empty variable", () => {
  test.each([
    ['rm -rf "$OUT"/*', "/"],
    ['rm -rf "${OUT%/}/usr"', "/usr"],
    ['rm -rf ~/"$OUT"', "/home/dev"],
    ['dir="$OUT"; rm -rf src/$dir', `${APP}/src`],
    ['cd "$OUT" && rm -rf *', APP],
  ])("makes %j delete %s", async (command, path) => {
    expect((await changesOf(command))[0].ifEmpty).toMatchObject({ variable: "OUT", path, recursive: true });
  });

  test.each([
    'rm -rf "$OUT"',
    'rm -rf "${OUT:?}"/*',
    ': "${OUT:?}"; rm -rf "$OUT"/*',
    'set -u; rm -rf "$OUT"/*',
    '[ -n "$OUT" ] && rm -rf "$OUT"/*',
    'if [[ -z $OUT ]]; then exit 1; fi; rm -rf "$OUT"/*',
    'OUT=$(tool); rm -rf "$OUT"/*',
    'cd "$OUT" && rm -rf /tmp/a',
  ])("changes nothing in %j", async (command) => {
    expect((await changesOf(command))[0]).not.toHaveProperty("ifEmpty");
  });
});

const BOTH = ["unstaged", "staged"];

test.each([
  ["git reset --hard", { content: BOTH, pathspecs: [":/"], source: "HEAD" }],
  ["git reset --hard v1", { content: BOTH, pathspecs: [":/"], source: "v1", refs: [{ name: "HEAD", to: "v1" }] }],
  ["git reset --soft v1", undefined],
  ["git checkout -- src", { content: ["unstaged"], pathspecs: ["src"] }],
  ["git checkout main src", { content: BOTH, pathspecs: ["src"], source: "main" }],
  ["git checkout -tf origin/a", { content: BOTH, pathspecs: [":/"], source: "origin/a" }],
  ["git checkout -B a origin/a", { refs: [{ name: "refs/heads/a", to: "origin/a" }] }],
  ["git checkout main", undefined],
  ["git switch -C a", { refs: [{ name: "refs/heads/a", to: "HEAD" }] }],
  ["git restore -SW .", { content: BOTH, pathspecs: ["."], source: "HEAD" }],
  ["git restore --staged .", undefined],
  ["git clean -fdx", { content: ["untracked", "ignored"], pathspecs: ["."] }],
  ["git clean -fX docs", { content: ["ignored"], pathspecs: ["docs"] }],
  ["git clean -fn", undefined],
  ["git rm -f a", { content: BOTH, pathspecs: ["a"] }],
  ["git diff src | git apply -R", { content: ["unstaged"], pathspecs: ["src"] }],
  ["git branch -D a b", { refs: [{ name: "refs/heads/a" }, { name: "refs/heads/b" }] }],
  ["git branch -M a b", { refs: [{ name: "refs/heads/b", to: "a" }] }],
  ["git branch -d a", undefined],
  ["git stash drop 2", { stash: "stash@{2}" }],
  ["git stash clear", { stash: "all" }],
  ["git worktree remove ../a", { content: ["ignored"], checkouts: ["/home/dev/a"] }],
  ["git worktree remove -f ../a", { content: [...BOTH, "untracked", "ignored"], checkouts: ["/home/dev/a"] }],
  ["git reset --hard --help", undefined],
])("%j discards %j", async (command, discards) => {
  expect((await runsOf(command)).at(-1).discards).toEqual(discards);
});
