import { runsIn } from "../route.ts";
import type { Filter, Route, Wake } from "../types.ts";

/** One registration with the host, which serves all the handlers of one event and lane. */
export interface Entry {
  event: string;
  lane: string;
  matcher?: string;
  /** In seconds. It leaves time to report a handler that overran. */
  timeout: number;
  failClosed: boolean;
  statusMessage?: string;
  if?: string;
  wake?: Wake;
}

export function toEntries(all: readonly Route[], host = "claude"): Entry[] {
  const routes = all.filter((route) => runsIn(route, host));
  const firsts = routes.filter((route) => route === routes.find((other) => together(route, other)));
  return firsts.map((first) => {
    const group = routes.filter((route) => together(route, first));
    return {
      event: first.event,
      lane: first.lane,
      matcher: toMatcher(
        first.event,
        group.map((route) => route.filter),
      ),
      timeout: Math.ceil(group.reduce((sum, route) => sum + route.timeoutMs, 0) / 1000) + 5,
      failClosed: group.some((route) => route.failClosed),
      statusMessage: group.find((route) => route.statusMessage)?.statusMessage,
      if: first.if,
      wake: first.wake,
    };
  });
}

const together = (a: Route, b: Route) => a.event === b.event && a.lane === b.lane && a.if === b.if;

/** The host's matcher only saves processes. It may let too much through, since each handler filters again. */
function toMatcher(event: string, filters: (Filter | undefined)[]): string | undefined {
  const parts = filters.flat();
  const names = [...new Set(parts.filter((part) => typeof part === "string"))];
  const patterns = parts.filter((part) => part instanceof RegExp);
  const open = parts.includes(undefined);
  // Here the matcher is also the list of files to watch.
  if (event === "FileChanged") return [...names, ...(open || patterns.length > 0 ? [".*"] : [])].join("|");
  // The host has no flags, and joining patterns would renumber their groups.
  if (open || patterns.some(({ flags, source }) => /[^dg]/.test(flags) || /\\[1-9]|\(\?<\w/.test(source))) return;
  if (patterns.length === 0 && names.every((name) => /^\w+$/.test(name))) return names.join("|");
  const exact = names.map((name) => `^${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}$`);
  return [...exact, ...patterns.map(({ source }) => `(?:${source})`)].join("|");
}
