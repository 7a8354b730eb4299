import { createHooks, type Hooks } from "@reflexkit/hook-sdk";
import { guardCalls } from "./calls.ts";
import { tellFaultOnce } from "./notices.ts";
import type { GuardOptions } from "./run.ts";
import { guardPrompts } from "./secrets/prompts.ts";
import { guardTurns } from "./turns.ts";

/** The whole guard, as hooks to serve or to mount in your own. */
export const createGuard = (options: GuardOptions = {}): Hooks =>
  createHooks({ onFault: tellFaultOnce })
    .mount(guardCalls(options))
    .mount(guardPrompts(options))
    .mount(guardTurns(options));
