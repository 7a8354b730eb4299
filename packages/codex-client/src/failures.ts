import { stripVTControlCharacters } from "node:util";

export const CODEX_REMEDIES = {
  "not-installed": "Install it with `npm install -g @openai/codex`, then run `codex login`.",
  "too-old": "Update it with `npm install -g @openai/codex@latest`.",
  "bad-config": "Repair Codex's config.toml; `codex doctor` shows the problem.",
  "not-logged-in": "Run `codex login`, or set the key that your Codex provider needs.",
  quota: "Wait for the limit to reset, or check your plan and billing.",
  "rate-limit": "Try again in a few minutes.",
  overloaded: "Try again later, or choose another model.",
  unreachable: "Check the network, and the provider's address in Codex's config.toml.",
  "unknown-model": "Choose a model that your provider offers; `codex debug models` lists them.",
  "too-large": "Send less in one turn.",
  timeout: "Try again, or allow more time.",
  "invalid-reply": "Try again, or choose another model.",
  "tools-failed": "Try again. If it keeps happening, check that no policy forbids local MCP servers.",
  aborted: "Run it again if the answer is still wanted.",
  failed: "Run `codex exec hello` to see whether Codex works by itself.",
};

export type FailureKind = keyof typeof CODEX_REMEDIES;
export type Remedies = Record<FailureKind, string>;

export interface CodexFailure {
  kind: FailureKind;
  /** The cause on one line, in the program's own words where it gave any. */
  message: string;
  remedy: string;
  /** How long the provider asked to be left alone, if it said so. */
  retryAfterMs?: number;
}

/** A failure as it was found, before it is worded for the caller. */
export type Cause = Omit<CodexFailure, "remedy">;

/** A provider's request to wait is followed once, up to this long. */
export const MAX_RETRY_WAIT_MS = 20_000;

const RETRY_TIME = /(?:retry|try again) (?:after|in) (\d+(?:\.\d+)?) ?(?:(ms)|s|sec|seconds?)\b/i;
const HTTP_SERVER_ERROR = /high demand|status:? 5\d\d/i;

// Codex reports no error codes, only sentences. The first match wins.
const SIGNS: [FailureKind, RegExp][] = [
  ["tools-failed", /MCP servers? failed/i],
  ["bad-config", /config\.toml|failed to load .{0,20}configuration/i],
  ["too-old", /requires a newer version of Codex/i],
  ["not-logged-in", /status:? 401|Missing environment variable|not logged in|(sign|log) in again/i],
  // A limit that ends within seconds is a rate limit, even where the provider calls it a quota.
  ["rate-limit", RETRY_TIME],
  ["quota", /usage limit|\bquota\b|_quota|out of credits|spend cap|status:? 402|upgrade to Plus/i],
  ["rate-limit", /status:? 429|rate limit/i],
  ["too-large", /input_too_large|context.(window|length)|status:? 413/i],
  ["overloaded", HTTP_SERVER_ERROR],
  ["overloaded", /at capacity|overloaded/i],
  [
    "unknown-model",
    /model_not_found|(unknown|invalid|unsupported) model|\bmodel\b.{0,100}(not (exist|found|supported))/i,
  ],
  ["unreachable", /network|connection|error sending request|Transport error|stream closed|idle timeout|websocket/i],
  // Codex says this of any error in the stream. One that is not the network's was sent by the provider.
  ["overloaded", /stream disconnected/i],
];

const MAX_MESSAGE = 400;

export const toFailure = (cause: Cause, remedies: Remedies): CodexFailure => ({
  ...cause,
  message: stripVTControlCharacters(cause.message)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, MAX_MESSAGE),
  remedy: remedies[cause.kind],
});

export const notInstalled = (name: string): Cause => ({
  kind: "not-installed",
  message: `${name} is not installed, or not on the PATH.`,
});

export const firstSign = (signs: [FailureKind, RegExp][], text: string): FailureKind =>
  signs.find(([, sign]) => sign.test(text))?.[0] ?? "failed";

/** Names the failure that Codex described. */
export function classify(said: string): Cause {
  const message = said.replace(/^Reconnecting\.\.\. \d+\/\d+ \((.*)\)$/s, "$1") || "Codex failed and gave no reason.";
  const [, time, inMs] = RETRY_TIME.exec(message) ?? [];
  const retry = time && { retryAfterMs: Math.ceil(Number(time) * (inMs ? 1 : 1000)) };
  return { kind: firstSign(SIGNS, message), message, ...retry };
}

/** Names the failure of a process that ended without finishing a turn. */
export function classifyExit({ stderr, status }: { stderr: string; status: string }): Cause {
  // Quoted lines of config.toml are left out, since they may contain a key.
  const lines = stderr.split("\n").filter((line) => !/^WARNING:|^\s*\d* \|/.test(line));
  return classify(lines.join("\n").trim() || `Codex ended with ${status} before it finished.`);
}

/**
 * Whether to end the turn rather than let Codex retry: after two errors in a row, or after one that retrying cannot
 * mend. Codex reports an HTTP server error only after five requests, and does not wait as long as Azure asks.
 */
export const hopeless = (errors: readonly string[]): boolean =>
  errors.length > 1 ||
  errors.some((error) => {
    const { kind, retryAfterMs } = classify(error);
    return kind === "not-logged-in" || retryAfterMs !== undefined || HTTP_SERVER_ERROR.test(error);
  });

/** Providers word their refusal of a schema in many ways, so an error of no known kind counts as one too. */
export const refusesSchema = ({ kind, message }: Cause): boolean =>
  kind === "failed" || /schema|response.format|text\.format|structured output/i.test(message);
