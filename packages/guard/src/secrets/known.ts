import type { Host } from "@reflexkit/hook-sdk";
import { isSecretsFile, type KnownSecrets, SecretsWatcher } from "@reflexkit/secrets/strict";
import { memoize } from "../memoize.ts";
import type { Project } from "../project.ts";

/** As much of a run as masking needs, so that a host's own events can use it too. */
export interface MaskingRun {
  project: Project;
  /** Without it, the project's `env` is taken for the whole environment, as it is under Node. */
  context?: Pick<Host, "environment">;
}

interface Source {
  watcher: SecretsWatcher;
  environment: Promise<unknown>;
  latest?: Promise<KnownSecrets>;
}

/** What tells where a call works. */
interface Whereabouts {
  cwd: string;
  tool_input?: object;
}

const MAX_NAMED_FILES = 8;
const MAX_PATH_LENGTH = 1024;

// In a process that lasts, the project is searched once, and later calls only check for changes.
const sources = memoize<Source>();

/** The secrets of the project, the home folder and the environment, as they are now. */
export function refreshSecrets(run: MaskingRun, call: Whereabouts): Promise<KnownSecrets> {
  const source = sourceFor(run);
  const updated = source.watcher.update([call.cwd, ...secretsFilesNamedBy(call, run.project.policy.workspace.home)]);
  source.latest = source.environment.then(() => updated);
  return source.latest;
}

/** The same, as they were last seen. */
export const lastKnownSecrets = (run: MaskingRun, call: Whereabouts): Promise<KnownSecrets> =>
  sourceFor(run).latest ?? refreshSecrets(run, call);

function sourceFor({ project: { files, policy, env }, context }: MaskingRun): Source {
  const { root, main, home } = policy.workspace;
  return sources(files, root, () => {
    const watcher = new SecretsWatcher({ files, roots: [root, main], home });
    const variables = context?.environment().catch(() => env) ?? Promise.resolve(env);
    return { watcher, environment: variables.then((all) => watcher.known.addEnvironment(all)) };
  });
}

/** A command may load a file from outside the project, as `source ../shared/.env` does. */
function secretsFilesNamedBy({ cwd, tool_input }: Whereabouts, home: string): string[] {
  const { command } = Object(tool_input);
  const words = typeof command === "string" ? (command.match(/[\w~./:-]+/g) ?? []) : [];
  return [...new Set(words)]
    .filter((word) => word.length <= MAX_PATH_LENGTH && word.includes(".") && isSecretsFile(word))
    .slice(0, MAX_NAMED_FILES)
    .map((path) => absolute(path, cwd, home));
}

export const absolute = (path: string, cwd: string, home: string): string =>
  /^(?:[A-Za-z]:)?[/\\]/.test(path) ? path : path.startsWith("~/") ? home + path.slice(1) : `${cwd}/${path}`;
