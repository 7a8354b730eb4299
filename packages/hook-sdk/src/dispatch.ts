import { type Answer, type AnswerKind, deny, keepGoing } from "./answers.ts";
import { bareHost, claudeCapabilities, type HookContext, type Host } from "./context.ts";
import { applySchema, check, select } from "./input.ts";
import { asChanged, combine, emptyOutcome, type Outcome, withFault } from "./outcome.ts";
import { canAnswer } from "./protocol/events.ts";
import { runsIn } from "./route.ts";
import type { Route } from "./types.ts";
import { describeError, type Fields, isObject } from "./values.ts";

export interface HandleOptions {
  /** By default, no variables, and the input's `cwd` as the project. */
  host?: Partial<Host>;
  /** Runs only the handlers of this lane. By default all run, and all are waited for. */
  lane?: string;
  signal?: AbortSignal;
  /** A first try, whose faults are only listed: `onFault` is not called, and no handler fails closed. */
  tentative?: boolean;
}

export async function dispatch(
  routes: readonly Route[],
  input: unknown,
  options: HandleOptions = {},
): Promise<Outcome> {
  if (!isObject(input) || typeof input.hook_event_name !== "string") {
    return withFault(emptyOutcome(""), "No hook ran, because the input is not an object with a hook_event_name.");
  }
  let outcome = emptyOutcome(input.hook_event_name);
  const host = { can: claudeCapabilities(outcome.event), rawInput: input, ...options.host };
  for (const route of routes) {
    if (route.event !== outcome.event || route.lane !== (options.lane ?? route.lane)) continue;
    if (!runsIn(route, host.hostName ?? "claude")) continue;
    const tried = options.tentative ? { ...route, onFault: undefined, failClosed: false } : route;
    for (const selected of select(route, asChanged(input, outcome))) {
      outcome = await run(tried, selected, outcome, host, options.signal);
    }
  }
  if (outcome.toolOutput === undefined || host.can.replaceOutput) return outcome;
  const notice =
    "A hook replaced the output of this call, which the agent does not allow. The model reads the original.";
  return { ...outcome, toolOutput: undefined, messages: [...outcome.messages, notice] };
}

type Supplied = Partial<Host> & Pick<Host, "can" | "rawInput">;

async function run(
  route: Route,
  input: Fields,
  earlier: Outcome,
  host: Supplied,
  signal?: AbortSignal,
): Promise<Outcome> {
  // Node loads AbortController on first use, which most handlers need not pay for.
  let controller: AbortController | undefined;
  const abortable = () => (controller ??= new AbortController());
  const context: HookContext = {
    ...bareHost,
    ...host,
    projectDir: host.projectDir ?? (typeof input.cwd === "string" ? input.cwd : ""),
    earlier,
    get signal() {
      return abortable().signal;
    },
  };

  let outcome = earlier;
  const errors: unknown[] = [];
  try {
    const call = (checked: Fields) => route.handler(checked as never, context);
    const checked = check(route, input);
    const reply = route.schema ? applySchema(route.schema, checked).then(call) : call(checked);
    const answers = isThenable(reply) ? await within(route.timeoutMs, reply, abortable, signal) : reply;
    for (const answer of [answers].flat().filter(Boolean)) {
      // One bad answer must not take a deny beside it along.
      try {
        outcome = combine(outcome, accept(route, answer), input);
      } catch (error) {
        errors.push(error);
      }
    }
  } catch (error) {
    errors.push(error);
  }
  return errors.length === 0 ? outcome : fail(route, errors[0], input, outcome, context);
}

function within(ms: number, reply: PromiseLike<unknown>, abortable: () => AbortController, outer?: AbortSignal) {
  return new Promise((resolve, reject) => {
    const stop = (reason: Error) => {
      settle(reject)(reason);
      abortable().abort(reason);
    };
    const cancel = () => stop(new Error("it was cancelled"));
    const timer = setTimeout(() => stop(new Error(`it did not answer within ${ms} ms`)), ms);
    const settle = (finish: (value: unknown) => void) => (value: unknown) => {
      clearTimeout(timer);
      outer?.removeEventListener("abort", cancel);
      finish(value);
    };
    reply.then(settle(resolve), settle(reject));
    outer?.addEventListener("abort", cancel);
    if (outer?.aborted) cancel();
  });
}

function accept({ event, lane }: Route, answer: unknown): Answer {
  if (!isObject(answer) || typeof answer.kind !== "string") {
    throw new Error("it returned something that is not an answer, such as deny() or addContext() give");
  }
  const kind = answer.kind as AnswerKind;
  const fits =
    lane === "wait" ? canAnswer(event, kind) : kind === "addContext" || (kind === "keepGoing" && lane !== "background");
  if (!fits) throw new Error(`${kind}() has no effect ${lane === "wait" ? `at ${event}` : "in the background"}`);
  return answer as Answer;
}

async function fail(route: Route, error: unknown, input: Fields, outcome: Outcome, context: HookContext) {
  const message = `The ${route.event} hook${route.name ? ` "${route.name}"` : ""} failed: ${describeError(error)}`;
  // A handler that is broken stays broken, so it holds a turn only once.
  const holds = route.failClosed && input.stop_hook_active !== true;
  const refuse = canAnswer(route.event, "deny") ? deny : keepGoing;
  const decided = holds ? combine(outcome, refuse(message), input) : outcome;
  try {
    return withFault(decided, route.onFault ? await route.onFault({ message, error, input }, context) : message);
  } catch {
    return withFault(decided, message);
  }
}

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  isObject(value) && typeof value.then === "function";
