import type { Answer } from "./answers.ts";
import type { HookContext } from "./context.ts";
import { dispatch, type HandleOptions } from "./dispatch.ts";
import type { Outcome } from "./outcome.ts";
import { isEventName } from "./protocol/events.ts";
import type { CommonInput, EventName } from "./protocol/inputs.ts";
import { createRoute, type RouteOptions } from "./route.ts";
import type {
  AnswerIn,
  FaultHandler,
  Handler,
  HandlerOptions,
  InputFor,
  Reply,
  Route,
  Schema,
  ToolFilter,
  Wake,
} from "./types.ts";

export interface Hooks {
  /** Adds a handler. The handlers of an event run one after another, in the order added. */
  on<E extends EventName>(event: E, handler: NoInfer<Handler<E>>): Hooks;
  on<
    E extends EventName,
    const Tool extends ToolFilter | undefined = undefined,
    S extends Schema | undefined = undefined,
    Background extends boolean = false,
    W extends boolean | Wake = false,
  >(
    event: E,
    options: HandlerOptions<E, Tool, S, Background, W>,
    handler: NoInfer<Handler<E, InputFor<E, Tool, S>, AnswerIn<E, InputFor<E, Tool, S>, Background, W>>>,
  ): Hooks;
  /** Adds a handler for an event that is newer than this package. Only the common fields are checked. */
  onUnlisted(event: string, handler: UnlistedHandler): Hooks;
  /** Runs another set's handlers at this place. A set that is mounted twice still runs once. */
  mount(hooks: Hooks): Hooks;
  /** Runs the handlers for one parsed input. It never rejects: what goes wrong is in `faults`. */
  handle(input: unknown, options?: HandleOptions): Promise<Outcome>;
  /** Every handler in running order, mounted ones included. */
  readonly routes: readonly Route[];
}

type UnlistedReply = Reply<
  Extract<Answer, { kind: "addContext" | "tellUser" | "notify" | "halt" | "setFields" | "rawOutput" }>
>;
type UnlistedHandler = (
  input: CommonInput & Record<string, unknown>,
  context: HookContext,
) => UnlistedReply | Promise<UnlistedReply>;

/** Starts an empty set of hooks. `onFault` also serves mounted sets that have none of their own. */
export function createHooks({ onFault }: { onFault?: FaultHandler } = {}): Hooks {
  const parts: (Route | Hooks)[] = [];
  let listing = false;

  const add = (part: Route | Hooks) => {
    parts.push(part);
    return hooks;
  };

  const hooks: Hooks = {
    on(event: string, ...rest: [Route["handler"]] | [RouteOptions, Route["handler"]]) {
      if (!isEventName(event)) {
        throw new TypeError(`"${event}" is not a hook event. Check its spelling, or use onUnlisted() for a new one.`);
      }
      return add(rest.length === 1 ? createRoute(event, {}, rest[0]) : createRoute(event, ...rest));
    },
    onUnlisted: (event, handler) => add(createRoute(event, {}, handler)),
    mount(other) {
      if (!Array.isArray(other?.routes)) throw new TypeError("mount() takes what createHooks() returns.");
      return add(other);
    },
    handle: (input, options) => dispatch(hooks.routes, input, options),
    get routes() {
      // A set that is mounted into itself, however indirectly, adds nothing the second time.
      if (listing) return [];
      listing = true;
      const all = parts.flatMap((part) => ("routes" in part ? part.routes : [part]));
      listing = false;
      const unique = new Map<unknown, Route>();
      for (const route of all) {
        if (!unique.has(route.handler)) unique.set(route.handler, { ...route, onFault: route.onFault ?? onFault });
      }
      return [...unique.values()];
    },
  };
  return hooks;
}
