import { readdir, readFile, stat } from "node:fs/promises";
import { type Environment, type Files, type KnownSecrets, SecretsWatcher } from "@reflexkit/secrets";

const files: Files = {
  read: (path) => readFile(path, "utf8"),
  list: (path) => readdir(path),
  async stat(path) {
    const found = await stat(path);
    return {
      kind: found.isFile() ? "file" : found.isDirectory() ? "dir" : "other",
      size: found.size,
      mtimeMs: found.mtimeMs,
    };
  },
};

/** The secrets that are set in the project's secrets files, ignored ones included, in the home folder and in `env`. */
export async function knownSecretsOf(root: string, env: Environment = process.env): Promise<KnownSecrets> {
  const known = await new SecretsWatcher({ files, roots: [root], home: env.HOME ?? env.USERPROFILE }).update();
  return known.addEnvironment(env);
}
