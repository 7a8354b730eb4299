import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { HostName } from "../context.ts";
import { toHostName } from "../hosts/index.ts";
import type { Entry } from "../protocol/entries.ts";
import { bundle, type EsbuildOptions, type Metafile, mergeMetafiles, portablePath, scriptName } from "./bundle.ts";
import { describe } from "./describe.ts";
import type { OtherHost } from "./hosts/manifest.ts";
import { bundleForOpenCode } from "./hosts/opencode.ts";
import { pluginHooks } from "./hosts/plugin.ts";
import { manifestOf, placeOf, register } from "./hosts/register.ts";
import { mergeSettings, writeHooksFile } from "./install.ts";
import { type Manifest, nodeCommand, toManifest } from "./manifest.ts";
import { buildMod, type InProcessOptions, type Mod } from "./mod.ts";
import { type Plugin, readPlugin } from "./plugin.ts";

export interface BuildOptions {
  /** A module whose default export is the hooks, or one that calls `serve`. */
  entry: string;
  /** The plugin's or project's folder, which the other paths are relative to. By default the current one. */
  root?: string;
  /** A plugin gets `hooks/hooks.json`. A project, the default, gets its hooks in `.claude/settings.json`. */
  target?: keyof typeof targets;
  /** The agent to register the hooks in, by default Claude Code. Build once for each. */
  host?: HostName;
  /** `dist` for a plugin, `.claude/hooks` for a project. Other hosts have a folder of their own, such as `.codex/hooks`. */
  outdir?: string;
  /** With `false`, the entry itself is registered. It must call `serve`, and esbuild is not needed. */
  bundle?: boolean;
  /** With `false`, the manifest is only returned. */
  install?: boolean;
  /** Packages to leave out of the bundle. Node then loads them from the `node_modules` above it. */
  external?: readonly string[];
  /**
   * By default, this package's own compiled code is kept between runs. With `true` all of the bundle's is, which suits
   * a large one that leaves no package external. With `false`, nothing is kept.
   */
  compileCache?: boolean;
  /** Also builds a second plugin, a mod, which answers for this one inside Claude Code without starting Node. */
  inProcess?: boolean | InProcessOptions;
  esbuild?: EsbuildOptions;
}

export interface BuildResult {
  manifest: Manifest;
  /** The program and the file that registers it, relative to the root. */
  script: string;
  config: string;
  /** With `inProcess`: the second plugin's name, its folder relative to the root, and the events that it answers. */
  mod?: Pick<Mod, "name" | "root" | "events">;
  metafile?: Metafile;
}

/** A program that serves hooks, and the registrations that it needs. */
interface Program {
  script: string;
  entries: Entry[];
  metafile?: Metafile;
}

type Settled = BuildOptions & { root: string; outdir: string; name: string };

const targets = {
  plugin: { variable: "CLAUDE_PLUGIN_ROOT", outdir: "dist", config: "hooks/hooks.json" },
  project: { variable: "CLAUDE_PROJECT_DIR", outdir: ".claude/hooks", config: ".claude/settings.json" },
};

/** Bundles the hooks, and registers them with matchers and timeouts that are derived from the handlers. */
export async function build(given: BuildOptions): Promise<BuildResult> {
  const { target = "project", install = true } = given;
  const { variable, config, outdir } = targets[target];
  const root = resolve(given.root ?? ".");
  const plugin = target === "plugin" ? await readPlugin(root) : undefined;
  const options = { ...given, root, outdir: given.outdir ?? outdir, name: plugin?.name ?? "A hook" };
  const inProcess = given.inProcess === true ? {} : given.inProcess || undefined;
  if (inProcess && (target !== "plugin" || options.bundle === false)) {
    throw new Error("Only a bundled plugin can run hooks in-process.");
  }
  if (inProcess && !plugin) {
    throw new Error(`Only a plugin can run hooks in-process. It needs .claude-plugin/plugin.json, with a "name".`);
  }
  if (options.compileCache && options.external?.length) {
    throw new Error("A bundle whose code is all cached cannot leave a package out. Drop one of the two options.");
  }

  const host = toHostName(given.host ?? "claude");
  if (host !== "claude") {
    const own = target === "project" && !given.outdir && { outdir: `.${host}/hooks` };
    return buildForOtherHost({ ...options, ...own }, host, plugin);
  }

  const main = await buildProgram(options);
  const second = inProcess?.entry === undefined ? undefined : await buildSecondProgram(options, inProcess.entry);
  const paired = second ?? main;
  const mod = inProcess && plugin && (await buildMod({ ...options, ...inProcess, ...paired, plugin }));

  const locate = (script: string) => `\${${variable}}/${script}`;
  const programs = second ? [second, main] : [main];
  const scripts = new Map(programs.flatMap(({ script, entries }) => entries.map((one) => [one, script] as const)));
  const manifest = toManifest([...scripts.keys()], (entry) => {
    const { command } = nodeCommand(locate(scripts.get(entry) ?? ""), entry);
    const flags = [entry.failClosed && "--fail-closed", mod?.replaced.includes(entry) && mod.marker];
    return { command: [command, ...flags].filter(Boolean).join(" ") };
  });
  if (install && target === "plugin") await writeHooksFile(join(root, config), { hooks: manifest });
  if (install && target === "project") await mergeSettings(join(root, config), manifest, locate(main.script));
  return {
    manifest,
    script: main.script,
    config,
    mod: mod && { name: mod.name, root: mod.root, events: mod.events },
    metafile: main.metafile && mergeMetafiles([...programs, mod].flatMap((part) => part?.metafile ?? [])),
  };
}

async function buildForOtherHost(options: Settled, host: OtherHost, plugin?: Plugin): Promise<BuildResult> {
  const { root, target, install = true } = options;
  if (options.inProcess) throw new Error("Only Claude Code has mods. Leave out --in-process for another host.");
  const { script, metafile } = await buildProgram(options);
  if (target === "plugin") {
    if (!plugin)
      throw new Error(`A plugin for ${host} takes its name from .claude-plugin/plugin.json, which has none.`);
    const hooks = pluginHooks(host, root, script);
    if (install) await hooks.install(plugin);
    return { manifest: hooks.manifest, script, config: hooks.config, metafile };
  }
  const registration = { host, name: "hooks", root, script };
  const manifest = manifestOf(registration);
  if (install) await register(registration, manifest);
  return { manifest, script, config: portablePath(root, placeOf(registration).config), metafile };
}

async function buildProgram(options: Settled): Promise<Program> {
  const { root, entry, outdir } = options;
  if (!existsSync(resolve(root, entry))) throw new Error(`The entry ${resolve(root, entry)} does not exist.`);
  const script = portablePath(root, options.bundle === false ? entry : join(outdir, scriptName(options)));
  const verify = () => describe(root, script, entry, options.host);
  if (options.host === "opencode") {
    if (options.bundle === false || options.compileCache) throw new Error("OpenCode takes only a plain bundle.");
    return { script, metafile: await bundleForOpenCode(options, script), entries: verify() };
  }
  if (options.bundle === false) return { script, entries: verify() };
  const { metafile, verified } = await bundle(options, verify);
  return { script, entries: verified, metafile };
}

/** The command for the hooks that the mod runs, which serves where there is no mod. */
const buildSecondProgram = (options: Settled, entry: string) =>
  buildProgram({
    ...options,
    entry,
    outdir: join(options.outdir, "in-process"),
    esbuild: { ...options.esbuild, entryPoints: undefined },
  });
