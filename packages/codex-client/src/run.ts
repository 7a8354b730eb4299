import { setTimeout as sleep } from "node:timers/promises";
import { type CodexResult, callProgram, type Job, type TurnOptions, type TurnOutcome } from "./call.ts";
import type { CodexEvent } from "./events.ts";
import { CODEX_REMEDIES, MAX_RETRY_WAIT_MS, refusesSchema } from "./failures.ts";
import { save } from "./folder.ts";
import { findCodex } from "./locate.ts";
import { toStrict } from "./strict-schema.ts";
import { FLAGS, flag, optional, SETTINGS, setting } from "./switches.ts";
import { withRelay } from "./tools/relay.ts";
import { modelToolsOff, skillsOff } from "./tools-off.ts";
import { takeTurn } from "./turn.ts";
import { readUserConfig } from "./user-config.ts";
import { checkVersion } from "./version.ts";

export interface CodexOptions<Value = string> extends TurnOptions<Value> {
  /** Called as the turn goes on. What it throws is ignored. */
  onEvent?: (event: CodexEvent) => void;
}

/** Runs one private, read-only Codex turn. Whatever goes wrong with Codex comes back as a `failure`. */
export function runCodex<Value = string>(options: CodexOptions<Value>): Promise<CodexResult<Value>> {
  return callProgram(
    {
      name: "Codex",
      path: findCodex(options),
      remedies: CODEX_REMEDIES,
      prepareSchema: toStrict,
      takeTurn: (job) =>
        job.server ? withRelay(job.server, job.folder, (relay) => ask(options, job, relay)) : ask(options, job),
    },
    options,
  );
}

async function ask(options: Omit<CodexOptions, "schema">, job: Job, relay?: string): Promise<TurnOutcome> {
  const { prompt, model, effort } = options;
  const { path, folder, signal, schema } = job;
  const { env, servers } = await readUserConfig(options.env ?? process.env);
  const launch = { path, env, folder, signal };
  const [version, toolsOff] = await Promise.all([checkVersion(launch), modelToolsOff(launch)]);
  if (typeof version !== "string") return version;

  function onEvent(event: CodexEvent): void {
    if (event.type === "tool" && event.error) job.server?.fail(`Codex could not call ${event.name}: ${event.error}`);
    try {
      options.onEvent?.(event);
    } catch {
      // A fault in a progress display must not cost the reply.
    }
  }

  async function attempt(instructions: string, schemaFile?: string): Promise<TurnOutcome> {
    const flags = [...FLAGS];
    if (model) flags.push(flag(`--model=${model}`));
    if (schemaFile) flags.push(optional(flag("--output-schema", schemaFile)));
    const instructionsFile = await save(folder, "instructions.md", instructions);
    const settings = [
      ...SETTINGS,
      setting("model_instructions_file", instructionsFile),
      skillsOff(prompt),
      ...toolsOff,
    ];
    if (effort) settings.push(optional(setting("model_reasoning_effort", effort)));
    const plan = { launch, prompt, flags, settings, servers, relay, onEvent };

    const outcome = await takeTurn(plan);
    if (!("kind" in outcome) || (outcome.retryAfterMs ?? Number.POSITIVE_INFINITY) > MAX_RETRY_WAIT_MS) return outcome;
    return sleep(outcome.retryAfterMs, undefined, { signal }).then(
      () => takeTurn(plan),
      () => outcome,
    );
  }

  if (!schema) return attempt(job.instructions);
  const text = JSON.stringify(schema);
  const outcome = await attempt(job.instructions, await save(folder, "schema.json", text));
  if (!("kind" in outcome) || !refusesSchema(outcome) || signal.aborted) return outcome;
  onEvent({ type: "warning", message: "The provider may have refused the schema; asking for it in words instead." });
  return attempt(`${job.instructions}\nReply only with JSON that fits this schema: ${text}`);
}
