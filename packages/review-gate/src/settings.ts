import { GateError } from "./errors.ts";

export interface GateSettings {
  /** Globs of files that are never reviewed, relative to the checkout or the project folder. */
  ignore: readonly string[];
  /** What the reviewer should know about the project. */
  instructions: string;
  /** The reviewer sees only the diff, and no other code of the project. */
  diffOnly: boolean;
  /** A background review starts this long after the last edit. */
  quietSeconds: number;
  /** The least time between two background reviews of a session. */
  intervalSeconds: number;
  /** How long a stop waits for reviews. */
  stopWaitSeconds: number;
  /** How long one call may take. */
  callTimeoutSeconds: number;
  /** How often a stop is blocked between two prompts of a person. */
  maxRounds: number;
  /** Review calls between two prompts of a person. Background reviews may use half of them. */
  turnCalls: number;
  /** Calls at once, over all of the user's sessions. */
  maxConcurrent: number;
  /** Calls in any 24 hours, over all of the user's sessions. */
  dailyCalls: number;
  /** The share of `dailyCalls` that only stops and reviews on demand may use. */
  stopReserve: number;
  /** How long calls pause after an outage, or a login or quota failure. */
  pauseMinutes: number;
  /** Failed commands diagnosed in a turn. */
  maxDiagnoses: number;
}

export const DEFAULT_SETTINGS: Readonly<GateSettings> = {
  ignore: [],
  instructions: "",
  diffOnly: false,
  quietSeconds: 2,
  intervalSeconds: 60,
  stopWaitSeconds: 120,
  callTimeoutSeconds: 180,
  maxRounds: 3,
  turnCalls: 20,
  maxConcurrent: 2,
  dailyCalls: 200,
  stopReserve: 0.25,
  pauseMinutes: 15,
  maxDiagnoses: 3,
};

export function resolveSettings(given: Partial<GateSettings> = {}): GateSettings {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const settings: GateSettings = { ...DEFAULT_SETTINGS, ...Object.fromEntries(defined) };
  for (const [name, value] of defined) {
    if (typeof Reflect.get(DEFAULT_SETTINGS, name) !== "number") continue;
    const most = name === "stopReserve" ? 1 : 1_000_000;
    if (typeof value === "number" && value >= 0 && value <= most) continue;
    throw new GateError(`The setting ${name} must be a number from 0 to ${most}, but is ${JSON.stringify(value)}.`);
  }
  return settings;
}
