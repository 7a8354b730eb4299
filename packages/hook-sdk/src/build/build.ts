import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Entry } from "../protocol/entries.ts";
import { bundle, type EsbuildOptions, type Metafile, mergeMetafiles, portablePath, scriptName } from "./bundle.ts";
import { mergeSettings, writeHooksFile } from "./install.ts";
import { type Manifest, nodeCommand, toManifest } from "./manifest.ts";
import { buildMod, type InProcessOptions } from "./mod.ts";
import { shellCommand } from "./mod-script.ts";

export interface BuildOptions {
  /** A module whose default export is the hooks, or one that calls `serve`. */
  entry: string;
  /** The plugin's or project's folder, which the other paths are relative to. By default the current one. */
  root?: string;
  /** A plugin gets `hooks/hooks.json`. A project, the default, gets its hooks in `.claude/settings.json`. */
  target?: keyof typeof targets;
  /** `dist` for a plugin, `.claude/hooks` for a project. */
  outdir?: string;
  /** With `false`, the entry itself is registered. It must call `serve`, and esbuild is not needed. */
  bundle?: boolean;
  /** With `false`, the manifest is only returned. */
  install?: boolean;
  /**
   * By default, this package's own compiled code is kept between runs. With `true` all of the bundle's is, which suits
   * a large one that leaves no package external. With `false`, nothing is kept.
   */
  compileCache?: boolean;
  /** Also builds a plugin's hooks as a mod, which answers inside Claude Code without starting Node. */
  inProcess?: boolean | InProcessOptions;
  esbuild?: EsbuildOptions;
}

export interface BuildResult {
  manifest: Manifest;
  /** The `modules` of hooks.json, with `inProcess`. */
  modules?: string[];
  /** The program and the file that registers it, relative to the root. */
  script: string;
  config: string;
  metafile?: Metafile;
}

const targets = {
  plugin: { variable: "CLAUDE_PLUGIN_ROOT", outdir: "dist", config: "hooks/hooks.json" },
  project: { variable: "CLAUDE_PROJECT_DIR", outdir: ".claude/hooks", config: ".claude/settings.json" },
};

/** Bundles the hooks, and registers them with matchers and timeouts that are derived from the handlers. */
export async function build(options: BuildOptions): Promise<BuildResult> {
  const { entry, target = "project", install = true } = options;
  const { variable, config } = targets[target];
  const root = resolve(options.root ?? ".");
  const outdir = options.outdir ?? targets[target].outdir;
  if (!existsSync(resolve(root, entry))) throw new Error(`The entry ${resolve(root, entry)} does not exist.`);
  if (options.inProcess && (target !== "plugin" || options.bundle === false)) {
    throw new Error("Only a bundled plugin can run hooks in-process.");
  }

  const script = portablePath(root, options.bundle === false ? entry : join(outdir, scriptName(options)));
  const verify = () => describe(root, script, entry);
  const { metafile, verified: entries } =
    options.bundle === false
      ? { metafile: undefined, verified: verify() }
      : await bundle({ ...options, root, outdir }, verify);
  const location = `\${${variable}}/${script}`;
  const built = options.inProcess ? await addMod({ ...options, root, outdir }, entries, script) : undefined;
  const { manifest = toManifest(entries, (one) => nodeCommand(location, one)), modules, metafiles = [] } = built ?? {};

  if (install && target === "plugin") await writeHooksFile(join(root, config), { modules, hooks: manifest });
  if (install && target === "project") await mergeSettings(join(root, config), manifest, location);
  return { manifest, modules, script, config, metafile: metafile && mergeMetafiles([metafile, ...metafiles]) };
}

/** Builds the mod from the main entry, or else from its own, whose commands then join the main entry's. */
async function addMod(options: BuildOptions & { root: string; outdir: string }, entries: Entry[], script: string) {
  const { entry, ...inProcess } = typeof options.inProcess === "object" ? options.inProcess : {};
  if (entry === undefined) {
    const { module, commandFor, metafile } = await buildMod({ ...options, ...inProcess });
    return { manifest: toManifest(entries, commandFor), modules: [module], metafiles: [metafile] };
  }
  const outdir = join(options.outdir, "in-process");
  const esbuild = { ...options.esbuild, entryPoints: undefined };
  const own = await build({ ...options, entry, outdir, inProcess, esbuild, install: false });
  const manifest = { ...own.manifest };
  const main = toManifest(entries, (one) => shellCommand(one, script, portablePath(options.root, outdir), false));
  for (const [event, groups] of Object.entries(main)) manifest[event] = [...(manifest[event] ?? []), ...groups];
  return { manifest, modules: own.modules, metafiles: own.metafile ? [own.metafile] : [] };
}

/** Asks the finished program, which also proves that it starts. */
function describe(root: string, script: string, entry: string): Entry[] {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(root, script), "--describe"], {
    cwd: root,
    encoding: "utf8",
    timeout: 60_000,
  });
  if (status !== 0) throw new Error(`${entry} fails when it starts:\n${stderr.slice(-4000)}`);
  const line = stdout.split("\n").findLast((one) => one.startsWith('[{"event":'));
  if (!line) throw new Error(`${entry} serves no handler. Pass the hooks to serve(), or bundle a default export.`);
  return JSON.parse(line);
}
