import type { Hooks } from "../hooks.ts";
import type { Route } from "../types.ts";

/** What the build tells the mod about the main plugin, which is the one with the command hooks. */
export interface Pairing {
  /** The main plugin's name. */
  name: string;
  /** Its Node program that has the same handlers, relative to its folder. */
  script: string;
  /** The argument of the command hooks that the mod replaces. It has a hash of their program, so it names one build. */
  marker: string;
  /** The events whose handlers run in the mod. */
  events: readonly string[];
}

interface Setup extends Pairing {
  hooks: Hooks;
  /** The handlers that Claude waits for. Those in the background stay commands. */
  routes: readonly Route[];
}

/** The host lets `on` and `$` travel only into top-level functions, so what they share is a module's variable. */
export const setup = {} as Setup;
