import type { Decision } from "@reflexkit/rule-engine";
import { parseEnvFile, secretsFileAt } from "@reflexkit/secrets/strict";
import type { Project } from "../project.ts";
import { printable, shortPath } from "../text.ts";

const MAX_FILES = 5;
const MAX_NAMES = 200;
const MAX_BYTES = 1024 * 1024;

/** For each env file whose read was refused, the names that it sets. That is usually all that the agent wanted. */
export async function describeEnvFiles(project: Project, { matches, effects }: Decision): Promise<string[]> {
  const rules = matches.filter(({ action }) => action === "reject").map(({ rule }) => rule);
  // A file that a rule of the user's closes too stays closed altogether.
  if (!rules.includes("secrets/env-file") || rules.some((rule) => !rule.startsWith("secrets/"))) return [];
  const read = effects.flatMap((effect) => (effect.kind === "read" ? effect.real : []));
  const paths = [...new Set(read)].filter((path) => secretsFileAt(path)?.name === "env file");
  return (await Promise.all(paths.slice(0, MAX_FILES).map((path) => describe(project, path).catch(() => [])))).flat();
}

async function describe({ files, policy }: Project, path: string): Promise<string[]> {
  const found = await files.stat(path);
  if (found?.kind !== "file" || found.size > MAX_BYTES) return [];
  // Of a name that is set twice, the last value counts.
  const values = new Map(parseEnvFile(await files.read(path)).map(({ name, value }) => [name, value]));
  const names = [...values].map(([name, value]) => (value === "" ? `${name} (empty)` : name));
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
  const list = names.length > 0 ? names.slice(0, MAX_NAMES).join(", ") + more : "no variables";
  return [printable(`${shortPath(path, policy.workspace)} sets ${list}.`)];
}
