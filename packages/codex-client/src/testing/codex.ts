import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { notInstalled } from "../failures.ts";
import { findCodex } from "../locate.ts";
import { type Script, type ScriptedServer, scriptedServer } from "./server.ts";

export interface ScriptedCodexOptions {
  script?: Script;
  /** More entries for config.toml. One that is undefined removes the default. */
  config?: Record<string, unknown> | ((origin: string) => Record<string, unknown>);
  /** More entries for the scripted provider, such as `{ request_max_retries: 0 }`. */
  provider?: Record<string, unknown>;
}

export interface ScriptedCodex extends ScriptedServer {
  /** The throw-away CODEX_HOME. */
  home: string;
  /** A folder that holds only `codex` and `node`. */
  bin: string;
  /** A whole environment, built from nothing, with a made-up key. */
  env: { HOME: string; CODEX_HOME: string; PATH: string; SCRIPTED_CODEX_KEY: string };
}

/** The real Codex with a scripted model: a server on loopback, and a throw-away home that points at it. */
export async function scriptedCodex({ script, config, provider }: ScriptedCodexOptions = {}): Promise<ScriptedCodex> {
  const program = locateProgram();
  const root = await mkdtemp(join(tmpdir(), "scripted-codex-"));
  const [home, bin] = [join(root, ".codex"), join(root, "bin")];
  await Promise.all([mkdir(home), mkdir(bin)]);
  await Promise.all([symlink(program, join(bin, "codex")), symlink(process.execPath, join(bin, "node"))]);

  const server = await scriptedServer(script);
  const { origin, close } = server;
  const base_url = `${origin}/v1`;
  const entries = {
    model_provider: "scripted",
    model_providers: { scripted: { name: "scripted", base_url, env_key: "SCRIPTED_CODEX_KEY", ...provider } },
    // Whichever provider a test selects, nothing leaves the machine.
    openai_base_url: base_url,
    chatgpt_base_url: `${origin}/backend-api/`,
    cli_auth_credentials_store: "file",
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    features: { plugins: false },
    ...(typeof config === "function" ? config(origin) : config),
  };
  await writeFile(join(home, "config.toml"), stringify(entries));

  return Object.assign(server, {
    home,
    bin,
    env: { HOME: root, CODEX_HOME: home, PATH: `${bin}:/usr/bin:/bin`, SCRIPTED_CODEX_KEY: "sk-made-up" },
    async close() {
      await close();
      await rm(root, { recursive: true, force: true, maxRetries: 3 });
    },
  });
}

/** The project's own `@openai/codex`, or else the one on the PATH. */
function locateProgram(): string {
  try {
    return createRequire(join(process.cwd(), "package.json")).resolve("@openai/codex/bin/codex.js");
  } catch {
    const path = findCodex();
    if (!path) throw new Error(`${notInstalled("Codex").message} Add @openai/codex to your devDependencies.`);
    return path;
  }
}
