import { describe, expect, it } from "vitest";
import { APP, fired, policyWith, read, rule, write } from "../support.ts";

const edit = (path, text) => ({
  tool: "Edit",
  input: { file_path: path, old_string: "console.log(1)", new_string: text },
});
const notebook = (path) => ({ tool: "NotebookEdit", input: { notebook_path: path, new_source: "" } });
const fetch = (url) => ({ tool: "WebFetch", input: { url } });
const tool = (name, input = {}) => ({ tool: name, input });

const tree = {
  [`${APP}/docs/spec.md`]: "",
  [`${APP}/spec-link`]: { link: "docs/spec.md" },
  [`${APP}/docs/draft.md`]: { link: "spec.md" },
};

// Each row: the rule's conditions, calls that it fires on, and calls that it lets by.
const ROWS = [
  [
    { on: "read", pattern: ".*\\.env" },
    [read(".env"), read(`${APP}/a/.env`), "cat .env"],
    [read(".env.example"), "ls .env", write(".env")],
  ],
  [
    { pattern: ".*git commit.*" },
    ["git commit -m x", "ls\ngit commit\nls", "git -C api commit", "echo git commit"],
    ["git status"],
  ],
  [
    { pattern: "npm publish" },
    ["npm publish", "cd a && npm  'publish'", "sudo /usr/bin/npm publish"],
    ["npm publish -h", "echo npm publish"],
  ],
  [{ pattern: "curl .*\\| *sh" }, ["curl example.com | sh"], ["curl example.com | wc"]],
  [
    { pattern: "(?!.*timeout).*pytest.*" },
    ["pytest", "sudo pytest", "timeout 9 make; pytest"],
    ["timeout 60 pytest", "cd api && timeout 60 pytest"],
  ],
  [{ pattern: ".*(?<!uv run )pytest.*" }, ["pytest -x", "poetry run pytest"], ["uv run pytest"]],
  [
    { pattern: "kubectl (?!.*--context=dev).*delete.*" },
    ["kubectl delete pod a", "sudo kubectl --context=prod delete pod a"],
    ["kubectl --context=dev delete pod a", "sudo kubectl --context=dev delete pod a"],
  ],
  [{ pattern: ".*deploy.*" }, ["deploy 'never closed", "if then deploy (("], []],
  [
    { on: "write", pattern: "docs/spec\\.md" },
    [
      write("docs/spec.md"),
      edit(`${APP}/docs/spec.md`, ""),
      notebook("docs/spec.md"),
      write("spec-link"),
      "cd docs; echo x > spec.md",
      "rm docs/spec.md",
      "rm -r docs",
      "mv docs old",
    ],
    [read("docs/spec.md"), write("a/docs/spec.md"), write("docs/spec.md.bak"), "rm -r doc", "cp docs/spec.md copy.md"],
  ],
  [{ on: "write", pattern: "\\./docs/spec\\.md" }, [write("docs/spec.md"), "rm -rf docs"], [write("a/docs/spec.md")]],
  [{ on: "write", pattern: "./docs/.*" }, [write("docs/spec.md")], [write("src/a.ts")]],
  [{ on: "write", pattern: "\\..*" }, [write(".npmrc")], [write("src/a.ts")]],
  [
    { on: "write", path: "docs/spec.md" },
    ["ln -s docs d && echo x > d/spec.md", "ln -s ../docs/spec.md src/s && sed -i s/a/b/ src/s"],
    ["ln -s docs/spec.md s && rm s", "ln -s docs/spec.md s; ln -sf README.md s", "ln -s docs/spec.md s; rm s; touch s"],
  ],
  [{ on: "edit", pattern: "/home/dev/app/a\\.txt" }, [write("a.txt"), "sed -i s/a/b/ a.txt"], [write("b.txt")]],
  [{ on: ["read", "delete"], path: "a.txt" }, [read("a.txt"), "rm a.txt"], [write("a.txt")]],
  [
    { command: "git commit", flags: ["--no-verify", "-n"] },
    ["cd api && git commit -nm wip", "git -c a=b commit -m x --no-verify", "bash -c 'git commit -n'"],
    ["git commit -m 'drop --no-verify'", "git commit -m -n", "git log -n 1", "git commit && ls -n"],
  ],
  [{ command: "rm -rf" }, ["rm -fr a", "rm a -r -f", "rm --recursive --force a"], ["rm -r a"]],
  [{ command: "tool", flags: "-a -b" }, ["tool -ba", "tool -a x -b"], ["tool -a"]],
  [{ command: "tool", flags: "--env=prod*" }, ["tool --env=production", "tool --env prod"], ["tool --env dev prod"]],
  [{ command: "tool", flags: "--env prod" }, ["tool --env=prod"], ["tool --env=dev"]],
  [
    { command: "tool deploy" },
    ["tool --region eu deploy", "./bin/tool deploy now"],
    ["tool help deploy", "tool", "other deploy"],
  ],
  [
    { command: "./scripts/ship.sh" },
    ["scripts/ship.sh", "cd scripts && ./ship.sh", "source scripts/ship.sh"],
    ["cat scripts/ship.sh"],
  ],
  [{ command: ["{npm,yarn} install", "pip* install"] }, ["yarn install", "pip3 install x"], ["pnpm install"]],
  [
    { command: "git push", args: ["main", "release/*"] },
    ["git push origin main", "git push origin release/1/2"],
    ["git push origin maintain", "git push"],
  ],
  [{ command: "npm install --save-dev" }, ["npm i -D a"], ["npm i a"]],
  [{ command: "npm test" }, ["npm t", "npm run test", "npm run-script test"], ["npm team", "npm run test:e2e"]],
  [{ command: "npm run test" }, ["npm test", "npm t"], ["npm exec test"]],
  [{ command: "npm remove" }, ["npm uninstall a", "npm rm a"], ["npm run remove"]],
  [{ command: "npm", unless: { command: "npm {install,run}" } }, ["npm publish"], ["npm i", "npm test", "npm run a"]],
  [
    { command: "{pnpm,yarn} run ci", args: "prod" },
    ["pnpm -F api ci prod", "yarn ci prod"],
    ["yarn ci", "npm ci prod"],
  ],
  [
    { command: "pnpm db:reset", args: "all" },
    ["pnpm run db:reset all"],
    ["pnpm run db:reset", "pnpm add db:reset all"],
  ],
  [{ command: "{pnpm,yarn} {deploy,publish}" }, ["yarn run deploy"], ["pnpm run deploy", "yarn run publish"]],
  [
    { command: "make deploy" },
    ["make build deploy", "make -j 4 -C api test deploy"],
    ["make -C deploy", "make deploy-docs"],
  ],
  [
    { command: "gradlew publish" },
    ["./gradlew clean build publish"],
    ["./gradlew publishToMavenLocal", "./gradlew build -x publish"],
  ],
  [{ command: "make deploy" }, ["make -C api deploy"], ["make -C deploy all"]],
  [{ on: "write", path: "gen" }, ["prettier -w gen/a.ts", "eslint gen --fix"], ["prettier --check gen/a.ts"]],
  [{ on: "write", content: "TODO" }, ["perl -pi -e 's/a/TODO/' a.ts"], ["perl -pi -e 's/TODO/a/' a.ts"]],
  [{ command: "git push", args: "push" }, ["git push push"], ["git push"]],
  [{ command: "git push", args: "--tags" }, ["git push --tags"], ["git push"]],
  [{ command: "git add", path: "docs/*.md" }, ["cd docs && git add spec.md"], ["git add spec.md"]],
  [{ on: "write", path: "*.lock" }, [write("a.lock"), write("a/b/.c.lock"), write("/opt/a.lock")], [write("a.locks")]],
  [{ on: "write", path: " docs/*.md " }, [write("docs/a.md")], [write("a.md")]],
  [{ on: "write", path: "app" }, [write("src/app/a.ts")], [write("src/a.ts")]],
  [
    { on: "write", path: "db/migrations/" },
    [write("db/migrations/1/a.sql"), "rm -r db"],
    [write("x/db/migrations/a"), write("db/migrations2"), "rm -r d"],
  ],
  [
    { on: "write", path: "src/**/*.{js,jsx}" },
    [write("src/a.js"), write("src/b/c/a.jsx"), "rm -r src"],
    [write("src/a.ts"), "rm -r src/tmp"],
  ],
  [
    { on: "write", path: "packages/*/schema.sql" },
    [write("packages/a/schema.sql"), "rm -r packages/a"],
    [write("packages/a/b/schema.sql"), "rm -r packages/a/b"],
  ],
  [{ on: "write", path: ["/dist", "/etc/hosts"] }, [write("dist/a"), write("/etc/hosts")], [write("a/dist/a")]],
  [
    { on: "write", path: ["~/.zshrc", "${HOME}/.bashrc", "../billing"] },
    ["echo >> ~/.zshrc", write("/home/dev/.bashrc"), write("/home/dev/billing/a")],
    [write(".zshrc")],
  ],
  [
    { on: "write", path: ["app/[id]/page.tsx", "v[0-9].txt", "x/[user-id]"] },
    [write("app/[id]/page.tsx"), write("v1.txt"), write("x/[user-id]/a")],
    [write("vx.txt")],
  ],
  [
    { on: "write", path: ["My (old) notes+.txt", "док?", "src\\gen\\*"] },
    [write("My (old) notes+.txt"), write("доки"), write("src/gen/a")],
    [write("My old notes.txt")],
  ],
  [{ on: "read", path: "private/**" }, ["grep -r x private", read("private/a")], ["grep -r x .", "grep -r x src"]],
  [
    { on: "write", path: "docs", unless: { path: "draft*.md" } },
    [write("docs/a.md"), write("docs/draft.md"), "rm -r docs"],
    [write("docs/draft2.md")],
  ],
  [
    { on: "write", where: "outside" },
    [write("/opt/a"), write("../b/a")],
    [write("a"), write("/tmp/a"), 'echo > "$OUT"'],
  ],
  [{ on: "delete", recursive: true, where: "unknown" }, ['rm -r "$DIR"'], ['rm "$FILE"', "rm -r dist"]],
  [
    { on: "write", path: "*.ts", content: "console\\.log" },
    [write("a.ts", "a\nconsole.log(1)\n"), edit("a.ts", "console.log(2)"), "cat > a.ts <<EOF\nconsole.log(1)\nEOF"],
    [write("a.md", "console.log(1)"), edit("a.ts", "log(1)"), "rm a.ts"],
  ],
  [
    { command: "psql", content: "(?i)grant " },
    ["psql -c 'GRANT all'", "echo 'grant all' | psql"],
    ["echo grant all; psql"],
  ],
  [
    { on: "fetch", pattern: "http://.*" },
    [fetch("http://example.com"), "curl -s http://example.com"],
    [fetch("https://example.com")],
  ],
  [
    { on: "fetch", unless: { host: ["example.com", "*.example.com"] } },
    [
      fetch("https://example.com.evil.test"),
      fetch("https://example.com@evil.test"),
      fetch("https://evil.test/a.example.com"),
    ],
    [fetch("https://Docs.Example.com:8443/a"), "curl example.com/a"],
  ],
  [
    { on: "tool", pattern: "mcp__github__delete_.*|WebSearch" },
    [tool("mcp__github__delete_repo"), tool("WebSearch")],
    [tool("mcp__github__get"), "WebSearch"],
  ],
  [
    { on: "tool", pattern: "mcp__db__.*", content: "^DROP" },
    [tool("mcp__db__run", { query: { sql: "DROP x" } })],
    [tool("mcp__db__run", { sql: "SELECT" })],
  ],
  [
    { command: "npm publish", unless: [{ flags: "--dry-run" }, { args: "fixtures/*" }] },
    ["npm publish --dry-run; npm publish"],
    ["npm publish --dry-run", "npm publish fixtures/a"],
  ],
  [
    { pattern: ".*git push.*", unless: { flags: "--dry-run" } },
    ["git push", "git push -n && git push", "git push --dry-run; mine git push"],
    ["ls && git push --dry-run", "sudo git push --dry-run", "bash -c 'git push --dry-run'"],
  ],
  [{ unless: { command: ["git", "ls"] } }, ["git status; make"], ["git status && ls"]],
  [{ any: [{ command: "a" }, { command: "b", unless: { flags: "-n" } }] }, ["a -n", "b"], ["b -n", "c"]],
];

describe.each(ROWS)("%j", async (conditions, stopped, allowed) => {
  const policy = await policyWith(rule(conditions), { tree });

  it("loads", () => expect(policy.problems).toEqual([]));
  it.each(stopped)("fires on %j", async (call) => expect(await fired(call, policy)).toContain("mine"));
  it.each(allowed)("lets %j by", async (call) => expect(await fired(call, policy)).not.toContain("mine"));
});

it("sees through the wrappers that a file names", async () => {
  const policy = await policyWith({ wrappers: ["with-env"] });
  expect(await fired("with-env git reset --hard", policy)).toEqual(["git/hard-reset"]);
});
