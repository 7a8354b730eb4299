#!/usr/bin/env node
import { parseArgs } from "node:util";
import { build } from "../build/build.ts";
import { toHostName } from "../hosts/index.ts";
import { describeError } from "../values.ts";
import { defaultEntry, defaultTest, scaffold } from "./scaffold.ts";
import { runTests } from "./test.ts";

const help = `Usage: reflexkit-hooks <command> [options]

Commands:
  init [folder]     Add a first hook and its test. Files that exist are kept
  test [files...]   Run node:test files in TypeScript (default: ${defaultTest})
  build [entry]     Bundle the hooks and register them (default: ${defaultEntry})

Options:
  --plugin          init, build: make a plugin, instead of using .claude/settings.json
  --host <name>     build: for codex, copilot, gemini, qwen or opencode, instead of claude
  --outdir <folder> build: where the bundle goes
  --external <name> build: leave this package out of the bundle; may be repeated
  --cache-all       build: keep all compiled code between runs, for a large bundle
  --in-process      build --plugin: also make a second plugin that runs the hooks inside Claude Code
  --no-bundle       build: register the entry itself, which must call serve()
  --print           build: print the settings block instead of writing it
  -h, --help        Show this help`;

const flag = { type: "boolean" } as const;
const options = {
  plugin: flag,
  host: { type: "string", default: "claude" },
  outdir: { type: "string" },
  external: { type: "string", multiple: true },
  "cache-all": flag,
  "in-process": flag,
  "no-bundle": flag,
  print: flag,
  help: { ...flag, short: "h" },
} as const;

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [command, ...paths] = positionals;
  if (values.help || command === undefined) {
    console.log(help);
    return 0;
  }
  if (command === "test") return runTests(paths.length > 0 ? paths : [defaultTest]);
  if (command !== "init" && command !== "build") throw new Error(`There is no command "${command}". See --help.`);
  if (paths.length > 1) throw new Error(`${command} takes one path, but got ${paths.length}.`);
  if (command === "init") {
    console.log(await scaffold(paths[0] ?? ".", values.plugin ?? false));
    return 0;
  }

  const { manifest, script, config, mod } = await build({
    entry: paths[0] ?? defaultEntry,
    target: values.plugin ? "plugin" : "project",
    host: toHostName(values.host),
    outdir: values.outdir,
    external: values.external,
    compileCache: values["cache-all"],
    inProcess: values["in-process"],
    bundle: !values["no-bundle"],
    install: !values.print,
  });
  const summary = `${script} is registered in ${config} for ${Object.keys(manifest).join(", ")}.`;
  console.log(values.print ? JSON.stringify({ hooks: manifest }, null, 2) : summary);
  if (mod && !values.print) {
    const events = mod.events.join(", ") || "no event";
    console.log(`The plugin ${mod.name} in ${mod.root} answers ${events} inside Claude Code. Load or install both.`);
  }
  return 0;
}

process.exitCode = await main().catch((error) => {
  console.error(`reflexkit-hooks: ${describeError(error)}`);
  return 1;
});
