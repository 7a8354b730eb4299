import { describe, expect, it, vi } from "vitest";
import { checkPolicy } from "../../src/authoring.ts";
import { decide, decideTurn } from "../../src/index.ts";
import { APP, bash, fired, policyWith, rule, write } from "../support.ts";

const EDIT = { write: "src/a.ts" };
const commitAfter = (...history) => ({ bash: "git commit -m x", history });
const stopAfter = (...history) => ({ history });

// Each row is a rule with its examples, which are judged by the same code as a real session.
describe.each([
  [
    { command: "git commit", requires: { command: "npm test" } },
    [
      "git commit",
      "npm test; git commit",
      "npm test | tail && git commit",
      "npm test || true && git commit",
      "npm test && sed -i s/a/b/ src/a.ts && git commit",
      "git commit && npm test",
      "echo npm test && git commit",
      "npm test --help && git commit",
      "(cd /opt/other && npm test) && git commit",
      "npm test && node gen.js && git commit",
      { bash: "make generate && git commit", history: "npm test" },
      { bash: "git switch -c fix origin/main && git commit", history: "npm test" },
      commitAfter("npm test", EDIT),
      commitAfter("npm test", "sed -i s/a/b/ src/a.ts"),
      commitAfter("npm test && echo x > src/a.ts"),
      commitAfter("npm test | tail"),
      commitAfter("npm test || true"),
      commitAfter("npm test &"),
      commitAfter("npm test", { bash: "npm test", failed: true }),
      { bash: "touch b; echo x > src/a.ts; git commit", history: "npm test" },
    ],
    [
      "npm test && git commit",
      "npm run test && git add -A && git commit",
      "sed -i s/a/b/ src/a.ts && npm t > test.log && git commit",
      "set -o pipefail; npm test | tail && git commit",
      "npm test || exit 1; git commit",
      "bash -c 'npm test && git commit'",
      "node gen.js && npm test && git status && git switch -c fix && timeout 9 git commit",
      { bash: 'git checkout -b fix && git add . && git commit -m "$(cat msg)" && gh pr create', history: "npm test" },
      commitAfter(EDIT, "npm test"),
      commitAfter("cd api && CI=1 timeout 60 npm test 2>&1"),
      commitAfter("npm test", "npm test | tail", { write: "/tmp/notes" }),
      commitAfter("npm test", { bash: "npm test && git push", failed: true }),
    ],
  ],
  [
    {
      command: "git push",
      requires: [{ command: ["make lint", "ruff check"] }, { command: "pytest", unless: { flags: "-k" } }],
    },
    ["make lint && git push", "pytest && git push", "ruff check && pytest -k one && git push"],
    ["ruff check && pytest && git push", { bash: "make lint && git push", history: "pytest" }],
  ],
  [
    { command: "git push", requires: { command: "git fetch", anytime: true } },
    ["git push"],
    [{ bash: "git push", history: ["git fetch", EDIT] }],
  ],
  [
    { on: "stop", when: { changed: "src/config/**" }, requires: { command: "just schema", since: "src/config/**" } },
    [stopAfter({ write: "src/config/a" }), stopAfter("just schema", "rm src/config/a")],
    [
      stopAfter(EDIT),
      stopAfter({ write: "src/config/a" }, "just schema", EDIT),
      stopAfter({ write: "src/config/a" }, { prompt: "What next?" }, "ls"),
    ],
  ],
  [
    { on: "stop", when: { changed: "api/**" }, requires: { changed: "docs/**" } },
    [stopAfter({ write: "api/a" })],
    [stopAfter({ write: "api/a" }, { write: "docs/a.md" }), stopAfter(EDIT)],
  ],
  [
    { on: "stop", when: { changed: { path: "*.go", contains: "go:generate" } } },
    [stopAfter({ write: "a.go", old: "//go:generate x\na", content: "//go:generate x\nb" })],
    [stopAfter({ write: "a.go", content: "a" }, { write: "a.md", content: "go:generate" })],
  ],
  [
    { command: "git commit", when: { changed: { content: "debugger", unless: { path: "docs" } } } },
    [commitAfter({ write: "a.ts", content: "debugger" }), "echo debugger >> a.ts; git commit"],
    [
      commitAfter({ write: "a.ts", content: "debugger" }, { write: "a.ts", content: "" }),
      commitAfter({ write: "a.ts", old: "debugger", content: "debugger\na" }),
      commitAfter({ write: "docs/a.md", content: "debugger" }),
    ],
  ],
  [
    { on: "stop", requires: { changed: ["tests", { path: "notes", change: "create" }] } },
    [stopAfter({ write: "notes/a.md", old: "a", content: "b" })],
    [stopAfter({ write: "notes/a.md" }), stopAfter({ write: "tests/a", old: "" })],
  ],
  [
    { on: "write", path: "src", requires: { command: "pytest", fails: true, since: "tests" } },
    [
      { ...EDIT, history: "pytest" },
      { ...EDIT, history: { bash: "pytest && make", failed: true } },
      { ...EDIT, history: [{ bash: "pytest", failed: true }, { write: "tests/a.py" }] },
      "pytest && echo x > src/a.ts",
    ],
    [{ ...EDIT, history: [{ write: "tests/a.py" }, { bash: "pytest", failed: true }, EDIT, "pytest"] }],
  ],
  [
    { command: "yarn test", unless: { present: "node_modules" } },
    ["yarn test"],
    [{ bash: "yarn test", present: "node_modules" }],
  ],
  [
    { on: "write", contains: "DO NOT EDIT" },
    [
      { write: "a", old: "// DO NOT EDIT", content: "b" },
      { bash: "sed -i s/a/b/ a", old: "// DO NOT EDIT" },
    ],
    [{ write: "a", old: "a", content: "b" }],
  ],
  [
    { on: "write", path: "*.ts", unless: { contains: "\\A// SPDX" } },
    ["a.ts", { write: "a.ts", old: "// SPDX", content: "b" }],
    [
      { write: "a.ts", content: "// SPDX\nb" },
      { bash: "echo b >> a.ts", old: "// SPDX" },
      { tool: "Edit", input: { file_path: "a.ts", old_string: "a", new_string: "// SPDX" }, old: "a\nb" },
    ],
  ],
  [
    { on: ["write", "stop"], longerThan: 2 },
    [{ write: "a", content: "a\nb\nc" }, { bash: "echo c >> a", old: "a\nb\n" }, { stop: "a\nb\nc" }],
    [{ write: "a", content: "a\nb\n" }, { write: "a", old: "a\nb\nc\nd", content: "a\nb\nc" }, { stop: "Done." }],
  ],
  [{ on: "stop", content: "(?i)should work" }, ["It Should work now."], ["It works."]],
  [
    { on: "write", path: "db", requires: { read: "docs/db.md" } },
    ["db/a.sql", { write: "db/a.sql", history: { read: "docs/api.md" } }],
    [
      { write: "db/a.sql", history: ["cat docs/db.md | head", EDIT] },
      { write: "db/a", history: { read: "docs/db.md" } },
    ],
  ],
  [
    { command: "gh pr create", requires: { tool: "mcp__lint__.*" } },
    ["gh pr create"],
    [{ bash: "gh pr create", history: [{ tool: "mcp__lint__run" }, EDIT] }],
  ],
  [
    { command: "git commit", when: { branch: ["main", "release/*"] } },
    [
      { bash: "git commit", branch: "main" },
      { bash: "git commit", branch: "release/1/2" },
      { bash: "git switch main && git commit", branch: "fix" },
      { bash: "git checkout -- a.ts && git commit", branch: "main" },
      { bash: "git -C ../other switch fix && git commit", branch: "main" },
    ],
    [
      "git commit",
      { bash: "git commit", branch: "maintain" },
      { bash: "cd web && git switch fix && cd .. && git commit", branch: "main" },
      { bash: "git checkout -b fix origin/main && git commit", branch: "main" },
      { bash: "git -c a=b switch --create=fix && git commit", branch: "main" },
    ],
  ],
  [
    { command: "git push", args: ["main", "*:main"] },
    ["git push", "git push origin", "git push -u origin HEAD"].map((line) => ({ bash: line, branch: "main" })),
    [
      { bash: "git push", branch: "fix" },
      ...["git push origin fix", "git push --tags", "git switch -c fix && git push"].map((line) => ({
        bash: line,
        branch: "main",
      })),
    ],
  ],
  [
    { command: "git push", unless: { prompt: "(?i)\\bpush" } },
    ["git push", { bash: "git push", history: [{ prompt: "Push it" }, { prompt: "Now fix the typo" }] }],
    [{ bash: "git push", history: { prompt: "Push it" } }],
  ],
  [
    { on: "prompt", content: "migration", once: true },
    ["Add a migration"],
    ["Add a test", { prompt: "A migration", history: { prompt: "One migration" } }],
  ],
  [{ on: "write", exists: false, path: "*.md" }, ["notes.md"], [{ write: "README.md", old: "" }, "rm -f gone.md"]],
  [
    { on: "write", removed: "\\bit\\(" },
    [
      { write: "a", old: "it(a)\nit(b)", content: "it(a)" },
      { delete: "a", old: "it(a)" },
      { bash: "git rm a", old: "it(a)" },
      { bash: "cp b a", old: "it(a)" },
      "sed -i '/it(a)/d' a",
      "perl -pi -e 's/ it\\(/ xit(/' a",
    ],
    [
      { write: "a", old: "it(a)\nit(b)", content: "it(b)\nit(c)" },
      { write: "a", content: "it(a)" },
      "echo x >> a",
      "sed -i 's/it(a/it(b/' a",
    ],
  ],
  [
    { on: "write", content: "TODO.*" },
    [
      { write: "a", old: "TODO a\n", content: "TODO a\nTODO b\n" },
      { write: "a", old: "TODO", content: "TODO\nTODO" },
    ],
    [{ write: "a", old: "x\nTODO a\r\ny", content: "z\n  TODO a\nw" }],
  ],
  [
    { env: ["HUSKY=0", "SKIP"] },
    ["HUSKY=0 git commit", "env SKIP=a x", "export HUSKY=0; x"],
    ["HUSKY=1 x", "echo HUSKY=0"],
  ],
  [
    { command: "pnpm install", unless: { cwd: "." } },
    ["cd web && pnpm install", "pnpm -C web install"],
    ["pnpm install", "cd web && cd .. && pnpm install"],
  ],
  [{ command: "npm", cwd: "packages/*" }, ["cd packages/a/src && npm i"], ["npm i", "cd apps/a && npm i"]],
  [
    { command: "curl", pipedTo: "{sh,bash}" },
    ["curl a.test | sh", "curl a.test | tee x | sudo bash -s"],
    ["curl a.test | jq; sh x", "echo 'curl | sh'"],
  ],
  [
    { on: "tool", parameters: { force: true, "repo.name": ["acme/*", 7] } },
    [
      { tool: "T", input: { force: true, repo: { name: "acme/a" } } },
      { tool: "T", content: '{"force":true,"repo":[{"name":7}]}' },
    ],
    [
      { tool: "T", input: { force: false, repo: { name: "acme/a" } } },
      { tool: "T", input: { force: true } },
    ],
  ],
  [
    { command: "npm run dev", unless: { parameters: { run_in_background: true } } },
    ["npm run dev"],
    [{ bash: "npm run dev", input: { run_in_background: true } }],
  ],
  [
    { command: "python", args: "**/seed-*", unless: { flags: "--dry-run" } },
    ["python scripts/seed-a.py"],
    ["python scripts/seed-a.py --dry-run"],
  ],
])("%j", (fields, match, skip) => {
  it("is right on its examples", async () => {
    const problems = await checkPolicy(await policyWith(rule({ ...fields, examples: { match, skip } })));
    expect(problems.map(({ cause }) => cause)).toEqual([]);
  });
});

it("lets a command that another rule requires come between", async () => {
  const before = (name, command) => rule({ name, command: "git commit", requires: { command } });
  const policy = await policyWith([before("linted", "npm run lint"), before("tested", "npm test")]);
  expect(await fired("npm run lint && npm test && git commit", policy)).toEqual([]);
  expect((await decide(bash("npm run lint && node gen.js && npm test && git commit"), policy)).matches).toMatchObject([
    { rule: "linted", unmet: ["`node gen.js` may change files after `npm run lint`. Run it in a call of its own."] },
  ]);
});

it.each(["force", "force.*true", '"force":true', '"force": true', "force: true", "42"])(
  "finds %s in a tool's keys, numbers and booleans",
  async (content) => {
    const policy = await policyWith(rule({ on: "tool", content }));
    expect(await fired({ tool: "mcp__a__b", input: { options: { force: true, count: 42 } } }, policy)).toEqual([
      "mine",
    ]);
    expect(await fired({ tool: "mcp__a__b", input: { other: false } }, policy)).toEqual([]);
  },
);

it("does not take the text around an edit for new", async () => {
  const policy = await policyWith(rule({ on: "write", content: "console\\.log|\\{\\s*\\}" }));
  const edit = (old_string, new_string) => ({ tool: "Edit", input: { file_path: "a.ts", old_string, new_string } });
  expect(await fired(edit("console.log(1)\na()", "console.log(1)\nb()"), policy)).toEqual([]);
  expect(await fired(edit("catch {\n  a()\n}", "catch {\n}"), policy)).toEqual(["mine"]);
});

describe("facts", () => {
  const onMain = { on: "write", when: { branch: "main" } };

  it.each([
    [{ [`${APP}/.git/HEAD`]: "ref: refs/heads/main\n" }, "reject"],
    [{ [`${APP}/.git/HEAD`]: "ref: refs/heads/fix\n" }, undefined],
    [{ [`${APP}/.git/HEAD`]: `${"a".repeat(40)}\n` }, undefined],
    [{ [`${APP}/.git/HEAD`]: "ref: refs/heads/.invalid\n" }, "ask"],
  ])("reads the branch from %j, and asks when it cannot", async (tree, action) => {
    expect((await decide(write("a"), await policyWith(rule(onMain), { tree }))).action).toBe(action);
  });

  it("goes by the branch of the worktree that a file is in", async () => {
    const tree = {
      [`${APP}/.git/HEAD`]: "ref: refs/heads/main",
      [`${APP}/.git/worktrees/w/HEAD`]: "ref: refs/heads/fix",
      [`${APP}/.git/worktrees/w/commondir`]: "../..",
      [`${APP}/.claude/worktrees/w/.git`]: `gitdir: ${APP}/.git/worktrees/w`,
    };
    expect(await fired(write(".claude/worktrees/w/a"), await policyWith(rule(onMain), { tree }))).toEqual([]);
  });

  it("are fetched only when all else matches, once, and the cheapest first", async () => {
    const facts = { branch: vi.fn(async () => "fix"), changed: vi.fn(), lastAttempt: vi.fn() };
    const fields = { command: "git commit", when: { changed: "a", branch: "main" }, requires: { command: "make" } };
    const policy = await policyWith([rule(fields), rule({ ...fields, name: "other", unless: { flags: "-n" } })]);
    await decide(bash("ls; git status"), policy, facts);
    expect(facts.branch).not.toHaveBeenCalled();
    await decide(bash("git commit"), policy, facts);
    expect(Object.values(facts).map((fact) => fact.mock.calls.length)).toEqual([1, 0, 0]);
  });

  it("pass on what they throw", async () => {
    const branch = () => Promise.reject(new Error("no"));
    await expect(decide(write("a"), await policyWith(rule(onMain)), { branch })).rejects.toThrow("no");
  });

  it.each([
    [undefined, "`npm test` is not known to have passed."],
    [{ outcome: "none" }, "`npm test` has not run in this session."],
    [{ outcome: "failed" }, "`npm test` failed when it last ran."],
    [
      { outcome: "passed", changedSince: async () => [`${APP}/src/a.ts`, `${APP}/b`] },
      "`npm test` last passed before src/a.ts and 1 more changed.",
    ],
    [
      { outcome: "passed", changedSince: async () => undefined },
      "`npm test` passed, but what has changed since cannot be told.",
    ],
    [{ outcome: "hidden", changedSince: async () => [`${APP}/b`] }, expect.stringContaining("Run it by itself")],
  ])("explain a requirement whose last attempt is %j", async (last, sentence) => {
    const policy = await policyWith(rule({ on: "stop", requires: { command: "npm test" } }));
    const { matches } = await decideTurn({ on: "stop", text: "" }, policy, { lastAttempt: async () => last });
    expect(matches).toMatchObject([{ action: "reject", unmet: [sentence] }]);
  });
});

it.each([
  [{ command: "a", branch: "main" }, 'Put it under "when"'],
  [{ command: "a", when: {} }, "There is no condition here."],
  [{ command: "a", requires: {} }, "Nothing is required here."],
  [{ command: "a", requires: { changed: "a", since: "b" } }, 'These keys describe a "command"'],
  [{ command: "a", requires: "npm test" }, "an object in { }"],
  [{ on: "stop", when: { changed: { contain: "a" } } }, 'Did you mean "contains"?'],
  [{ on: "stop", when: { changed: { content: "(" } } }, "never closed"],
  [{ on: "stop", when: { changed: "^src$" } }, "can never match"],
  [{ on: "stop", when: { present: "*.lock" } }, "in full"],
  [{ on: "stop", command: "a" }, 'can never fire on "stop"'],
  [{ command: "a", requires: { command: "a && b" } }, "can never match"],
])("explains what is wrong with %j", async (fields, text) => {
  const problems = await checkPolicy(await policyWith(rule(fields)));
  expect(problems.map(({ cause, remedy }) => `${cause} ${remedy}`)).toEqual([expect.stringContaining(text)]);
});
