import type { OtherHost } from "../build/hosts/manifest.ts";
import type { Host } from "../context.ts";
import type { Hooks } from "../hooks.ts";
import type { Adapter } from "../hosts/adapter.ts";
import { adapters } from "../hosts/index.ts";
import { receiveWith } from "../hosts/receive.ts";
import type { Fields } from "../values.ts";
import { inTestHome } from "./home.ts";

/** Runs the hooks on an input that an agent really sent, which a handler finds in `rawInput`. */
export const replay = (hooks: Hooks, hostName: OtherHost, raw: object, host: Partial<Host> = {}) =>
  inTestHome(async (supplied) => {
    const event = receiveWith(adapters[hostName] as Adapter<unknown>, raw as Fields, host.env ?? {});
    const { outcome, output } = event.answer(
      await hooks.handle(event.input, { host: { ...supplied, ...event.host, ...host } }),
    );
    return { input: event.input as Fields, outcome, output };
  });
