import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Context } from "../context.ts";
import { gitFields } from "../git/git.ts";
import { locate } from "../git/locate.ts";
import { isSecretsFile } from "../privacy/secrets-file.ts";
import { statOf } from "./content.ts";
import { Screen } from "./screen.ts";

const MAX_WALKED_FILES = 20_000;
const MAX_LEARNT_BYTES = 16 * 1024 * 1024;
const NOT_WALKED = /^(\.git|node_modules|\.?venv|\.cache|__pycache__|target)$/;

/** A screen that has learnt the withheld files under these folders, ignored ones included. */
export async function screenFor(context: Context, roots: readonly string[]): Promise<Screen> {
  const screen = await Screen.open(context);
  const withheld: string[] = [];
  for (const root of new Set(roots)) {
    for (const path of await listFiles(root, { ignored: true })) if (await screen.withholds(path)) withheld.push(path);
  }
  let bytes = 0;
  const prints = withheld.flatMap((path) => {
    bytes += statOf(path)?.size ?? 0;
    return bytes <= MAX_LEARNT_BYTES || isSecretsFile(path) ? screen.learn(path) : [];
  });
  await screen.remember(prints.filter(({ path }) => isSecretsFile(path)));
  return screen;
}

/** The files under a folder, with or without git. */
export async function listFiles(root: string, { ignored = false } = {}): Promise<string[]> {
  if (!locate(root)) return walk([root]);
  const list = (...flags: string[]) => gitFields(root, ["ls-files", "-z", "--others", "--exclude-standard", ...flags]);
  try {
    const names = (await Promise.all([list("--cached"), ignored ? list("--ignored", "--directory") : []])).flat();
    const paths = (isFolder: boolean) =>
      names.filter((name) => name.endsWith("/") === isFolder).map((name) => join(root, name));
    // One level into an ignored folder finds `secrets/token`, and stays out of build output.
    return [...paths(false), ...(ignored ? await walk(paths(true), 1) : [])];
  } catch {
    return walk([root]);
  }
}

async function walk(start: string[], depth = Number.POSITIVE_INFINITY): Promise<string[]> {
  const files: string[] = [];
  for (let folders = start, level = 0; folders.length > 0 && level < depth; level++) {
    const next: string[] = [];
    for (const folder of folders) {
      if (files.length + next.length > MAX_WALKED_FILES) return files;
      for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
        if (!entry.isDirectory()) files.push(join(folder, entry.name));
        else if (!NOT_WALKED.test(entry.name)) next.push(join(folder, entry.name));
      }
    }
    folders = next;
  }
  return files;
}
