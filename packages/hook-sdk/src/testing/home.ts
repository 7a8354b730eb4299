import { join } from "node:path";
import type { Files, Host } from "../context.ts";
import { nodeFiles } from "../node/files.ts";
import { EXAMPLE_PROJECT } from "./inputs.ts";
import { createSandbox } from "./sandbox.ts";

const HOME_FOLDERS = [
  "XDG_CONFIG_HOME",
  "XDG_DATA_HOME",
  "XDG_STATE_HOME",
  "XDG_CACHE_HOME",
  "APPDATA",
  "LOCALAPPDATA",
];

/** The home folder of all hooks that are simulated in this process. */
const sandbox = createSandbox({}, { git: false });
const data = join(sandbox.home, ".claude/plugins/data/test");
const real = { ...process.env };
let running = 0;

// A module often opens its store as it loads, which is before any simulation.
process.env.CLAUDE_PLUGIN_DATA = data;

/** Runs hooks so that neither their context nor `process.env` leads them to the real home folder. */
export async function inTestHome<T>(run: (host: Partial<Host>) => Promise<T>): Promise<T> {
  const env = sandbox.env({ USERPROFILE: sandbox.home, CLAUDE_PLUGIN_DATA: data });
  // A variable that the test has set itself stays as it is.
  const swap = (from: Host["env"], to: Host["env"]) => {
    for (const name of ["HOME", "USERPROFILE", ...HOME_FOLDERS].filter((one) => process.env[one] === from[one])) {
      if (to[name] === undefined) delete process.env[name];
      else process.env[name] = to[name];
    }
  };
  if (running++ === 0) swap(real, env);
  try {
    return await run({ env, environment: async () => env, files });
  } finally {
    if (--running === 0) swap(env, real);
  }
}

/** Real files, except that the project of `buildInput` is an empty folder in the test's home. */
const place = (path: string) =>
  `${path}/`.startsWith(`${EXAMPLE_PROJECT}/`) ? sandbox.cwd + path.slice(EXAMPLE_PROJECT.length) : path;

const files: Files = {
  read: (path) => nodeFiles.read(place(path)),
  write: (path, text) => nodeFiles.write(place(path), text),
  rename: (from, to) => nodeFiles.rename(place(from), place(to)),
  remove: (path) => nodeFiles.remove(place(path)),
  list: (folder) => nodeFiles.list(place(folder)),
  stat: (path) => nodeFiles.stat(place(path)),
};
