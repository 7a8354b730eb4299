export type StoreErrorCode =
  "not-permitted" | "full" | "obstructed" | "busy" | "io" | "newer-format" | "too-large" | "invalid-record";

const remedies: Record<StoreErrorCode, string> = {
  "not-permitted": "Make the state folder readable and writable for your user.",
  full: "Free some space on that disk.",
  obstructed: "Move away what is at that path or in place of one of its folders.",
  busy: "Try again.",
  io: "Check the state folder and its disk.",
  "newer-format": "Update this program, or remove the file to start afresh.",
  "too-large": "Store less, or delete entries that are no longer needed.",
  "invalid-record": "Store plain JSON data that the schema accepts.",
};

/** Why a store could not do its job. The message gives the cause and then the remedy. */
export class StoreError extends Error {
  override readonly name = "StoreError";
  readonly code: StoreErrorCode;
  readonly remedy: string;

  constructor(code: StoreErrorCode, problem: string, options: { cause?: unknown; remedy?: string } = {}) {
    const remedy = options.remedy ?? remedies[code];
    super(`${problem}. ${remedy}`, options);
    this.code = code;
    this.remedy = remedy;
  }
}

/** Errors from a host may belong to another realm, so `instanceof` cannot be used. */
export const messageOf = (error: unknown): string => String(Object(error).message ?? error);

/** Throws at once on a limit that would otherwise drop data in silence, such as `NaN` or 0. */
export function checkLimits(limits: Record<string, number | undefined>): void {
  for (const [name, value] of Object.entries(limits)) {
    if (value !== undefined && !(value >= 1)) throw new RangeError(`${name} must be at least 1, but is ${value}.`);
  }
}

export function checkKey(key: unknown): void {
  if (typeof key !== "string") throw new TypeError(`An id, name or key must be a string, but is ${String(key)}.`);
}
