import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import { measure } from "../../../bench/measure.ts";
import { type Files, KnownSecrets, maskOutput, maskSecrets, SecretsWatcher } from "../dist/index.js";

const random = (seed: number) => createHash("sha256").update(`${seed}`).digest("base64url");
const env = Array.from({ length: 30 }, (_, index) => `SERVICE_${index}_TOKEN=${random(index)}\n`).join("");
const known = new KnownSecrets().addFile(".env", env);

/** A build's log: paths, code, hashes and prose, with a secret in every thousandth line. */
function log(bytes: number): string {
  const lines = (index: number) => [
    `2026-03-01T10:00:${index % 60}Z INFO compiled packages/service-${index}/src/handlers/request.ts in ${index % 900} ms`,
    `    const session = await createSession(user.id, { maxAge: ${index}, token: request.headers.token });`,
    `commit ${createHash("sha1").update(`${index}`).digest("hex")} Rename the password field of the form`,
    index % 250 === 0 ? `connecting with ${random(index % 30)}` : `  ✓ returns the user's orders (${index % 40} ms)`,
  ];
  let text = "";
  for (let index = 0; text.length < bytes; index++) text += `${lines(index + 1).join("\n")}\n`;
  return text.slice(0, bytes);
}

const secretlint = (content: string) =>
  lintSource({
    source: { content, filePath: "output.txt", contentType: "text" },
    options: { config: { rules: [{ id: "@secretlint/secretlint-rule-preset-recommend", rule: creator }] } },
  });

for (const [size, bytes] of Object.entries({ "2 kB": 2000, "1 MB": 1e6, "10 MB": 1e7 })) {
  const text = log(bytes);
  await measure(`secrets: ${size} of a build's log, with 30 known values`, {
    maskOutput: () => maskOutput(text, { known }),
    maskSecrets: () => maskSecrets(text, { known }),
    "secretlint, recommended rules (finds, but does not mask)": () => secretlint(text),
  });
}

const files: Files = {
  read: async (path) => readFileSync(path, "utf8"),
  list: async (path) => readdirSync(path),
  async stat(path) {
    const found = statSync(path);
    return { kind: found.isFile() ? "file" : "dir", size: found.size, mtimeMs: found.mtimeMs };
  },
};
const root = mkdtempSync(join(tmpdir(), "secrets-bench-"));
try {
  for (let index = 0; index < 1000; index++) {
    const folder = join(root, `package${index % 30}`, `part${index}`);
    mkdirSync(folder, { recursive: true });
    for (let file = 0; file < 10; file++) writeFileSync(join(folder, `file${file}.ts`), "");
  }
  writeFileSync(join(root, ".env"), env);
  const watcher = new SecretsWatcher({ files, roots: [root] });
  await measure("secrets: known values in a project of 10,000 files", {
    "The first search": () => new SecretsWatcher({ files, roots: [root] }).update(),
    "A later check": () => watcher.update(),
  });
} finally {
  rmSync(root, { recursive: true });
}
