import type { $ZodType } from "zod/v4/core";
import type { CodexEvent, Usage } from "./events.ts";
import { type CodexFailure, failure, NOT_INSTALLED } from "./failures.ts";
import { inEmptyFolder, save } from "./folder.ts";
import { type CodexLocation, findCodex } from "./locate.ts";
import { readReply, strictJsonSchema } from "./schema.ts";
import { FLAGS, flag, optional, SETTINGS, setting } from "./switches.ts";
import { modelToolsOff, skillsOff } from "./tools.ts";
import { type TurnOutcome, takeTurn } from "./turn.ts";
import { readUserConfig } from "./user-config.ts";

export interface CodexOptions<Value = string> extends CodexLocation {
  prompt: string;
  /** Replaces Codex's own system prompt. */
  instructions?: string;
  /** A zod schema that the reply must fit. */
  schema?: $ZodType<Value>;
  /** By default, the model of the user's Codex. */
  model?: string;
  /** Reasoning effort, such as "low" or "high". By default, that of the user's Codex. */
  effort?: string;
  /** The deadline for the whole call. 120,000 by default. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Called as the turn goes on. What it throws is ignored. */
  onEvent?: (event: CodexEvent) => void;
}

export type CodexResult<Value = string> =
  | { ok: true; text: string; value: Value; usage: Usage }
  | { ok: false; failure: CodexFailure; text?: string; usage?: Usage };

const INSTRUCTIONS = "You have no tools. Answer from the message alone.";
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs one private, read-only Codex turn. Whatever goes wrong with Codex comes back as a `failure`. */
export async function runCodex<Value = string>(options: CodexOptions<Value>): Promise<CodexResult<Value>> {
  const { schema, timeoutMs = 120_000 } = options;
  if (!(timeoutMs >= 0)) throw new RangeError(`timeoutMs must be zero or more, not ${timeoutMs}.`);
  const jsonSchema = schema && strictJsonSchema(schema);
  const path = findCodex(options);
  if (!path) return { ok: false, failure: NOT_INSTALLED };

  const deadline = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), MAX_TIMER_MS));
  const signal = AbortSignal.any(options.signal ? [options.signal, deadline] : [deadline]);
  const outcome = await inEmptyFolder((folder) => ask({ ...options, path, signal }, folder, jsonSchema)).catch(
    (error: unknown) => ({ failure: failure("failed", `Codex could not be run: ${error}`) }),
  );
  if ("failure" in outcome) {
    if (options.signal?.aborted) return { ok: false, failure: failure("aborted", "The turn was aborted.") };
    // A cause that Codex named while it retried says more than "too slow".
    if (!deadline.aborted || outcome.failure.kind !== "failed") return { ok: false, ...outcome };
    return { ok: false, failure: failure("timeout", `Codex did not answer within ${timeoutMs / 1000} s.`) };
  }

  const reply = await readReply(schema, outcome.text);
  return "value" in reply
    ? { ok: true, ...outcome, ...reply }
    : { ok: false, ...outcome, failure: failure("invalid-reply", reply.problem) };
}

async function ask(
  options: Omit<CodexOptions, "schema"> & { path: string; signal: AbortSignal },
  folder: string,
  jsonSchema: string | undefined,
): Promise<TurnOutcome> {
  const { path, signal, prompt, instructions, model, effort } = options;
  const { env, servers } = await readUserConfig(options.env ?? process.env);
  const launch = { path, env, folder, signal };
  const instructionsFile = await save(folder, "instructions.md", instructions?.trim() || INSTRUCTIONS);

  const flags = [...FLAGS];
  if (model) flags.push(flag(`--model=${model}`));
  if (jsonSchema) flags.push(optional(flag("--output-schema", await save(folder, "schema.json", jsonSchema))));
  const settings = [...SETTINGS, setting("model_instructions_file", instructionsFile), skillsOff(prompt)];
  if (effort) settings.push(optional(setting("model_reasoning_effort", effort)));
  settings.push(...(await modelToolsOff(launch)));
  const onEvent = (event: CodexEvent) => {
    try {
      options.onEvent?.(event);
    } catch {
      // A fault in a progress display must not cost the reply.
    }
  };
  return takeTurn({ launch, prompt, flags, settings, servers, onEvent });
}
