import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Entry } from "../protocol/entries.ts";
import { type EsbuildOptions, entryPlugin, loadEsbuild, type Metafile, portablePath, scriptName } from "./bundle.ts";
import { handOverScript, noNodeScript, shellCommand } from "./mod-script.ts";

export interface InProcessOptions {
  /** A second entry, for the hooks that run in-process. The main entry is then free to use Node. */
  entry?: string;
  /** The variables that handlers read from `context.env`, beyond those that Claude Code sets for hooks. */
  env?: readonly string[];
  /** A module that exports `register(on)`, for mod hooks of your own such as a status line. */
  extras?: string;
}

interface ModOptions extends InProcessOptions {
  root: string;
  entry: string;
  outdir: string;
  compileCache?: boolean;
  esbuild?: EsbuildOptions;
}

/** The hand-over is by `tool_use_id`, so these are the events about one tool call. */
const inProcessEvents = ["PreToolUse", "PreSkillShellCommand", "PostToolUse", "PostToolUseFailure"];
const MAX_MOD_BYTES = 1024 * 1024;

/** Writes `mod.mjs` and the shell scripts beside the command's bundle, and gives what hooks.json needs of them. */
export async function buildMod(options: ModOptions) {
  const { root, outdir } = options;
  const name = await nameOf(root);
  // Each plugin needs a variable of its own.
  const variable = `HOOK_ANSWERS_${name.replaceAll("-", "_").toUpperCase()}`;
  const metafile = await bundleMod(options, variable);
  const folder = portablePath(root, outdir);
  const script = `${folder}/${scriptName(options)}`;
  await writeFile(resolve(root, outdir, "hand-over.sh"), handOverScript(variable, script));
  await writeFile(resolve(root, outdir, "no-node.sh"), noNodeScript(variable, name));
  const commandFor = (entry: Entry) =>
    shellCommand(entry, script, folder, entry.lane === "wait" && inProcessEvents.includes(entry.event));
  return { module: `../${folder}/mod.mjs`, commandFor, metafile };
}

/** The plugin's name, in characters that a shell takes as they are. */
async function nameOf(root: string): Promise<string> {
  const path = join(root, ".claude-plugin/plugin.json");
  try {
    const { name } = JSON.parse((await readFile(path, "utf8")).trim());
    return name.replace(/\W/g, "-");
  } catch (cause) {
    throw new Error(`Only a plugin can run hooks in-process. It needs ${path}, with a "name".`, { cause });
  }
}

async function bundleMod(options: ModOptions, variable: string): Promise<Metafile> {
  const { root, entry, outdir } = options;
  if (!/^[\w./-]+$/.test(portablePath(root, outdir))) {
    throw new Error(`In-process hooks need an outdir of letters, digits, "_", "." and "-", not "${outdir}".`);
  }
  const { entryPoints: _others, plugins = [], ...overrides }: import("esbuild").BuildOptions = options.esbuild ?? {};
  const { build } = await loadEsbuild();
  const outfile = join(outdir, "mod.mjs");
  const { metafile } = await build({
    // The host parses the whole file at each start.
    minify: true,
    mainFields: ["module", "main"],
    logLevel: "silent",
    ...overrides,
    define: { ...overrides.define, REFLEXKIT_ANSWERS_VARIABLE: JSON.stringify(variable) },
    absWorkingDir: root,
    stdin: { contents: modSource(options), resolveDir: dirname(resolve(root, entry)) },
    outfile,
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2023",
    metafile: true,
    plugins: [entryPlugin(resolve(root, entry)), withoutNode, ...plugins],
  });
  if (Object.values(metafile.outputs).some(({ bytes }) => bytes > MAX_MOD_BYTES)) {
    throw new Error(`${outfile} is over 1 MiB, so Claude Code would refuse it. Give inProcess a smaller entry.`);
  }
  return metafile;
}

function modSource({ root, env = [], extras }: ModOptions): string {
  const quote = JSON.stringify;
  const names = [...new Set(["HOME", "USERPROFILE", ...env])];
  return `
    import { connect, listen, listenAtStart, serve } from "@reflexkit/hook-sdk/mod";
    import * as entry from "reflexkit:entry";
    ${extras ? `import { register as registerExtras } from ${quote(resolve(root, extras))};` : ""}
    export function register(on) {
      if (entry.default) serve(entry.default);
      on("session.start", async ($, event, next) => {
        // Also keeps the minifier from moving these calls into the return statement, where the host refuses "on".
        try {
          listenAtStart(on);
          await connect($, async () => ({ ${names.map((name) => `${quote(name)}: await $.env.get(${quote(name)})`)} }));
        } catch (error) {
          $.ui.log(String(error), { to: "debug" });
        }
        return next(event);
      });
      listen(on);
      ${extras ? "registerExtras(on);" : ""}
    }`;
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
