import type { Project } from "@reflexkit/project";
import type { Line } from "./output.ts";

/** `no` is an answer, such as a held call or an open FAIL. `unable` means that there is no answer. */
export const EXIT = { ok: 0, no: 1, unable: 2 } as const;

export interface Command {
  /** The words that select it, such as `rules add`. */
  name: string;
  summary: string;
  /** As shown in the help. One that ends in `...` may be repeated. */
  operand?: string;
  /** An option with a `value` takes one, which the help shows under that name. */
  options?: Record<string, { value?: string; help: string }>;
  examples?: string[];
  exits?: string;
  run(project: Project, call: Invocation): Promise<Result>;
}

export interface Invocation {
  operands: string[];
  values: Record<string, string | undefined>;
  flags: Set<string>;
}

export interface Result {
  /** What `--json` prints. */
  data: unknown;
  lines: Line[];
  code?: (typeof EXIT)[keyof typeof EXIT];
}

export function wholeNumber({ values }: Invocation, option: string, fallback: number): number {
  const given = values[option] ?? String(fallback);
  if (!/^[1-9]\d{0,8}$/.test(given)) throw new Error(`--${option} takes a whole number above 0, not "${given}".`);
  return Number(given);
}
