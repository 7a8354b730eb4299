import type { Hooks } from "../hooks.ts";
import { duringSkill, forgetCalls, TYPED } from "./calls.ts";
import { checkAfterFailure, checkCall } from "./check.ts";
import type { Engine, Next, On } from "./engine.ts";
import { runCall } from "./run.ts";
import { forgetSessions, type ModHost, sessionOf } from "./session.ts";
import { type Pairing, setup } from "./setup.ts";
import { findMainPlugin, takeOver } from "./take-over.ts";

/** Stands in for the command's `serve` when the same source is built as a mod. */
export async function serve(hooks: Hooks): Promise<void> {
  setup.hooks ??= hooks;
  setup.routes ??= hooks.routes.filter(({ lane }) => lane === "wait");
}

/** Whether the mod is doing the main plugin's work. It is not while that plugin is off, or is another version. */
export async function isActive($: Engine): Promise<boolean> {
  return (await sessionOf($, undefined)) !== undefined;
}

/** What a handler would find in its context, for mod hooks of your own. It rejects unless the mod is active. */
export async function hostOf($: Engine): Promise<ModHost> {
  const session = await sessionOf($, undefined);
  if (!session) throw new Error(`The plugin ${setup.name} is off, or is another version than its mod.`);
  return session.host;
}

/** Hooks the host's own events. The build calls it from the mod's `register`. */
export function listen(on: On, pairing: Pairing): void {
  Object.assign(setup, pairing);
  // Failing to load leaves the command hooks in place.
  if (!setup.routes) throw new Error("The mod's entry serves no hooks.");

  on("plugin.register", { name: pairing.name }, ($, event, next) => takeOver($, event, next).finally(forgetSessions));
  on("state.set", { plugin: "engine", key: "plugins" }, refresh);
  on("state.set", { plugin: "engine", key: "mode" }, refresh);
  on("turn.start", ($, event, next) => {
    forgetCalls(event.agentId);
    forgetSessions();
    // This overlaps with the model's first request. A call that finds it failed asks again.
    if (event.agentId === undefined) sessionOf($, undefined).catch(() => {});
    return next(event);
  });
  // A command can be a skill, whose shell commands run before any turn has started, or it can start another session.
  on("command.run", ($, event, next) =>
    duringSkill(undefined, TYPED, event.command, () => refresh($, event, next)).finally(() => findMainPlugin($)),
  );
  on("tool.check", checkCall).catch(checkAfterFailure);
  on("tool.run", runCall).catch(runCall);
}

function refresh<Event, Result>(_$: Engine, event: Event, next: Next<Event, Result>): Promise<Result> {
  forgetSessions();
  return next(event);
}
