import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { structuredPatch } from "diff";
import { onTestFinished } from "vitest";
import { reviewRequest } from "../../src/review/prompt.ts";

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
const COMMIT = "git add -A; git -c user.name=dev -c user.email=dev@example.test commit -qm work";

/** A repository with these files committed. Names with "private" in them are withheld, and "hunter2" is masked. */
export function repository(files, setUp = `git init -q; ${COMMIT}`) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "evidence é-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const sh = (script) =>
    execFileSync("sh", ["-ec", script.replaceAll("COMMIT", COMMIT)], { cwd: root, env, encoding: "utf8" });
  const write = (name, text) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  sh(setUp);

  const mask = (text) => text.replaceAll("hunter2", "[masked]");
  const redact = async (path, text) => (path.slice(root.length).includes("private") ? undefined : mask(text));

  /** Writes the files, and gives the request for a review of that change. */
  async function request(changed, { briefing, view } = {}) {
    const changes = Object.entries(changed).map(([name, text]) => {
      const before = name in files ? readFileSync(join(root, name), "utf8") : "";
      write(name, text);
      const { hunks } = structuredPatch("", "", before, text, "", "", { context: 1 });
      return { name, status: name in files ? "modified" : "added", hunks };
    });
    const { prompt, tools } = await reviewRequest(
      { stage: "stop", changes, requests: [], instructions: "", findings: [], ...briefing },
      { root, diffOnly: false, mask, redact, ...view },
    );
    const block = (title) => new RegExp(`^${title}:\\n<(data-\\w+)>\\n(.*?)\\n</\\1>`, "ms").exec(prompt)?.[2];
    const [read, search] = tools?.map(({ run }) => run) ?? [];
    return { prompt, tools, block, references: block("References"), read, search };
  }
  return { root, sh, request };
}

export const CART = {
  "src/cart.ts":
    "export function total(items) {\n  let sum = 0;\n  for (const item of items) sum += item.price;\n\n  return sum;\n}\n",
  "src/pay.ts": 'import { total } from "./cart";\n\n\n\nconst due = total(items);\ncharge(due * 100);\n',
};
export const TO_CENTS = { "src/cart.ts": CART["src/cart.ts"].replace("return sum", "return sum * 100") };
