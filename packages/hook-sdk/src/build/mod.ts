import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Pairing } from "../mod/setup.ts";
import type { Entry } from "../protocol/entries.ts";
import { type EsbuildOptions, entryPlugin, loadEsbuild, type Metafile, portablePath } from "./bundle.ts";
import { codeName } from "./cached-program.ts";
import { hashOf } from "./code-cache.ts";
import { writeHooksFile } from "./install.ts";
import { type Plugin, readPlugin } from "./plugin.ts";

export interface InProcessOptions {
  /** The folder of the second plugin, by default `mod`. */
  modRoot?: string;
  /** A second entry, for the hooks that run in-process. The main entry is then free to use Node. */
  entry?: string;
  /** What the mod bundles in place of that entry: the same handlers, without the parts that only Node can run. */
  modEntry?: string;
  /** Modules that handlers load with `import()` and the mod leaves out. There the import rejects, so Node answers. */
  nodeOnly?: readonly string[];
  /** The variables that handlers read from `context.env`, beyond those that Claude Code sets for hooks. */
  env?: readonly string[];
  /** A module that exports `register(on)`, for mod hooks of your own such as a status line. */
  extras?: string;
  /** Other events of that entry whose command hooks the mod removes, because `extras` does their work. */
  replaces?: readonly string[];
}

interface ModOptions extends InProcessOptions {
  root: string;
  plugin: Plugin;
  entry: string;
  /** The Node program that was built from the entry, and its registrations. */
  script: string;
  entries: readonly Entry[];
  compileCache?: boolean;
  esbuild?: EsbuildOptions;
}

export interface Mod extends Pick<Pairing, "marker" | "events"> {
  name: string;
  root: string;
  /** The registrations that the mod removes. */
  replaced: readonly Entry[];
  metafile: Metafile;
}

/** The events that a mod can answer, each with the answers that only a command hook can give there. */
const commandOnlyAnswers: Record<string, string[]> = {
  PreToolUse: ["allow", "rewriteInput", "defer", "halt"],
  PreSkillShellCommand: [],
  PostToolUse: ["halt"],
  PostToolUseFailure: [],
};
const MAX_MOD_BYTES = 1024 * 1024;

/** Writes the second plugin, which has the mod and nothing else. */
export async function buildMod(options: ModOptions): Promise<Mod> {
  const { root, plugin, script, entries, modRoot = "mod", replaces = [] } = options;
  const name = `${plugin.name}-mod`;
  const folder = resolve(root, modRoot);
  const occupant = (await readPlugin(folder))?.name ?? name;
  if (occupant !== name) throw new Error(`${folder} is the plugin ${occupant}. Choose another inProcess.modRoot.`);

  const program = await readFile(
    resolve(root, options.compileCache ? join(dirname(script), codeName) : script),
    "utf8",
  );
  const marker = `--mod=${hashOf(program)}`;
  const waiting = entries.filter(({ lane, wake }) => lane !== "background" && !wake);
  const pair = (events: string[]) => ({ name: plugin.name, script, marker, events });

  // Bundling drops the answers that no handler uses, so a first pass shows which are left.
  const { code: draft } = await bundleMod(options, name, pair([]));
  const events = [...new Set(waiting.map(({ event }) => event))].filter((event) =>
    commandOnlyAnswers[event]?.every((kind) => !new RegExp(`kind: ?"${kind}"`).test(draft)),
  );
  const replaced = waiting.filter(({ event }) => events.includes(event) || replaces.includes(event));
  const { code, metafile } = await bundleMod(options, name, pair(events));
  if (Buffer.byteLength(code) > MAX_MOD_BYTES) {
    throw new Error("The mod is over 1 MiB, so Claude Code would refuse it. Give inProcess a smaller entry.");
  }

  const { version, author, license } = plugin;
  const description = `Runs the hooks of ${plugin.name} inside Claude Code, so that a tool call need not start Node.`;
  await writeHooksFile(join(folder, "hooks/hooks.json"), { modules: ["../dist/mod.mjs"], hooks: {} });
  const manifest = { name, version, description, author, license, types: "./dist/state.d.ts" };
  const files = {
    ".claude-plugin/plugin.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "dist/mod.mjs": code,
    "dist/state.d.ts": stateContract(name),
  };
  for (const [file, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), text);
  }
  return { name, root: portablePath(root, folder), marker, events, replaced, metafile };
}

/** `claude plugin validate` wants a type for each value that a mod keeps in the session's state. */
const stateContract = (name: string) => `export type MainPlugin = { root: string; provenance: string };
declare module "claude-code" {
  interface PluginState {
    ${JSON.stringify(name)}: { mainPlugin: MainPlugin | null };
  }
}
`;

async function bundleMod(options: ModOptions, name: string, pairing: Pairing) {
  const { root, modRoot = "mod", env = [], nodeOnly = [], extras } = options;
  const entry = resolve(root, options.modEntry ?? options.entry);
  const { entryPoints: _others, plugins = [], ...overrides }: import("esbuild").BuildOptions = options.esbuild ?? {};
  const quote = JSON.stringify;
  const main = `
    import { listen, serve } from "@reflexkit/hook-sdk/mod";
    import * as entry from "reflexkit:entry";
    ${extras ? `import { register as registerExtras } from ${quote(resolve(root, extras))};` : ""}
    export function register(on) {
      if (entry.default) serve(entry.default);
      listen(on, ${quote(pairing)});
      ${extras ? "registerExtras(on);" : ""}
    }`;
  const names = [...new Set(["HOME", "USERPROFILE", ...env])];
  const readVariables = `async function REFLEXKIT_READ_VARIABLES($) {
    const values = await Promise.all([${names.map((one) => `$.env.get(${quote(one)})`)}]);
    return Object.fromEntries(${quote(names)}.map((name, index) => [name, values[index]]));
  }`;

  const { build } = await loadEsbuild();
  const { metafile, outputFiles } = await build({
    // The host parses the whole file at each start.
    minify: true,
    mainFields: ["module", "main"],
    logLevel: "silent",
    ...overrides,
    define: { ...overrides.define, REFLEXKIT_MOD_NAME: quote(name) },
    footer: { js: [readVariables, overrides.footer?.js].filter(Boolean).join("\n") },
    absWorkingDir: root,
    stdin: { contents: main, resolveDir: dirname(entry) },
    outfile: join(modRoot, "dist/mod.mjs"),
    write: false,
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2023",
    metafile: true,
    plugins: [entryPlugin(entry), leaveOut(nodeOnly), withoutNode, ...plugins],
  });
  return { metafile, code: outputFiles.find(({ path }) => path.endsWith(".mjs"))?.text ?? "" };
}

const withoutNode: import("esbuild").Plugin = {
  name: "reflexkit-mod",
  setup(build) {
    build.onResolve({ filter: /^@reflexkit\/hook-sdk\/node$/ }, ({ kind, resolveDir }) =>
      build.resolve("@reflexkit/hook-sdk/mod", { kind, resolveDir }),
    );
    build.onResolve({ filter: /^node:/ }, ({ path }) => {
      const remedy = "Use context.files, or move the hooks that need no Node into an entry of their own";
      return { errors: [{ text: `"${path}" does not exist inside Claude Code. ${remedy} (inProcess.entry).` }] };
    });
  },
};

const leaveOut = (modules: readonly string[]): import("esbuild").Plugin => ({
  name: "reflexkit-node-only",
  setup(build) {
    const namespace = "node-only";
    build.onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === "dynamic-import" && modules.includes(path) ? { path, namespace } : undefined,
    );
    // A bundled module that throws does so only once. One that exports `then` rejects every import.
    build.onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `export const then = (_, reject) => reject(new Error(${JSON.stringify(`${path} needs Node`)}));`,
    }));
  },
});
