import type { $ZodType } from "zod/v4/core";
import type { Usage } from "./events.ts";
import { type Cause, type CodexFailure, notInstalled, type Remedies, toFailure } from "./failures.ts";
import { inEmptyFolder } from "./folder.ts";
import type { CodexLocation } from "./locate.ts";
import { jsonSchemaOf, readReply } from "./schema.ts";
import { type JsonSchema, withObjectRoot } from "./strict-schema.ts";
import { type Tool, type ToolServer, toolServer } from "./tools/server.ts";

export interface TurnOptions<Value = string> extends CodexLocation {
  prompt: string;
  /** Replaces the program's own system prompt. */
  instructions?: string;
  /** A zod schema that the reply must fit. */
  schema?: $ZodType<Value>;
  /** In place of `schema`: a JSON Schema that the model is asked to follow. The reply is not checked against it. */
  jsonSchema?: object;
  /** The only tools that the model gets. */
  tools?: readonly Tool[];
  /** By default, the user's model. */
  model?: string;
  /** Reasoning effort, such as "low" or "high". By default, the user's. */
  effort?: string;
  /** The deadline for the whole call. 120,000 by default. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export type CodexResult<Value = string> =
  | { ok: true; text: string; value: Value; usage: Usage }
  | { ok: false; failure: CodexFailure; text?: string; usage?: Usage };

export type TurnOutcome = { text: string; usage: Usage } | Cause;

/** What a program needs to take one turn. */
export interface Job {
  path: string;
  /** A private, empty folder. */
  folder: string;
  signal: AbortSignal;
  instructions: string;
  schema?: JsonSchema;
  server?: ToolServer;
}

export interface Program {
  name: string;
  /** Undefined if the program is not installed. */
  path: string | undefined;
  remedies: Remedies;
  /** Puts a schema in the form that the program's providers take, or throws. */
  prepareSchema?(schema: JsonSchema): JsonSchema;
  takeTurn(job: Job): Promise<TurnOutcome>;
}

const WITHOUT_TOOLS = "You have no tools. Answer from the message alone.";
const WITH_TOOLS = "Answer from the message, and from your tools where you need them.";
const MAX_TIMER_MS = 2 ** 31 - 1;

/** All of a call that does not depend on the program: the deadline, the tools, the schema and the failure's wording. */
export async function callProgram<Value>(program: Program, options: TurnOptions<Value>): Promise<CodexResult<Value>> {
  const { name, path, prepareSchema = (given) => given } = program;
  const { timeoutMs = 120_000, tools = [] } = options;
  if (!(timeoutMs >= 0)) throw new RangeError(`timeoutMs must be zero or more, not ${timeoutMs}.`);
  const wanted = options.schema ? jsonSchemaOf(options.schema) : options.jsonSchema && { ...options.jsonSchema };
  const schema = wanted && prepareSchema(withObjectRoot(wanted));
  const failed = (cause: Cause) => ({ ok: false, failure: toFailure(cause, program.remedies) }) as const;
  if (!path) return failed(notInstalled(name));

  const server = tools.length > 0 ? toolServer(tools) : undefined;
  const deadline = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), MAX_TIMER_MS));
  const signal = AbortSignal.any([deadline, options.signal ?? [], server?.failed ?? []].flat());
  const instructions = options.instructions?.trim() || (server ? WITH_TOOLS : WITHOUT_TOOLS);
  const outcome = await inEmptyFolder((folder) =>
    program.takeTurn({ path, folder, signal, instructions, schema, server }),
  ).catch((error: unknown): Cause => ({ kind: "failed", message: `${name} could not be run: ${error}` }));

  if (server?.failed.aborted) return failed({ kind: "tools-failed", message: String(server.failed.reason) });
  if ("kind" in outcome) {
    if (options.signal?.aborted) return failed({ kind: "aborted", message: "The turn was aborted." });
    // A cause that the program named while it retried says more than "too slow".
    if (!deadline.aborted || outcome.kind !== "failed") return failed(outcome);
    return failed({ kind: "timeout", message: `${name} did not answer within ${timeoutMs / 1000} s.` });
  }
  if (server && !server.wasListed())
    return failed({ kind: "tools-failed", message: `${name} did not load the tools.` });

  const invalid = (message: string) => ({ ...outcome, ...failed({ kind: "invalid-reply", message }) });
  if (!outcome.text.trim()) return invalid(`${name} finished without a reply.`);
  // Without a schema, Value is its default: string.
  const reply = options.schema ? await readReply(options.schema, outcome.text) : { value: outcome.text as Value };
  return "value" in reply ? { ok: true, ...outcome, ...reply } : invalid(reply.problem);
}
