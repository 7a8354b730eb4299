import { stripVTControlCharacters } from "node:util";

const REMEDIES = {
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
  aborted: "Run it again if the answer is still wanted.",
  failed: "Run `codex exec hello` to see whether Codex works by itself.",
};

export type FailureKind = keyof typeof REMEDIES;

export interface CodexFailure {
  kind: FailureKind;
  /** The cause on one line, in Codex's own words where it gave any. */
  message: string;
  remedy: string;
}

// Codex reports no error codes, only sentences. The first match wins.
const SIGNS: [FailureKind, RegExp][] = [
  ["bad-config", /config\.toml|failed to load .{0,20}configuration/i],
  ["too-old", /requires a newer version of Codex/i],
  ["not-logged-in", /status:? 401|Missing environment variable|not logged in|(sign|log) in again/i],
  ["quota", /usage limit|quota|out of credits|spend cap|status:? 402|upgrade to Plus/i],
  ["rate-limit", /status:? 429|rate limit/i],
  ["too-large", /input_too_large|context.(window|length)|status:? 413/i],
  ["overloaded", /high demand|at capacity|overloaded|status:? 5\d\d/i],
  [
    "unknown-model",
    /model_not_found|(unknown|invalid|unsupported) model|\bmodel\b.{0,100}(not (exist|found|supported))/i,
  ],
  ["unreachable", /waiting for network|Connection failed|error sending request|stream disconnected/i],
];

const MAX_MESSAGE = 400;

export const failure = (kind: FailureKind, message: string): CodexFailure => ({
  kind,
  message: stripVTControlCharacters(message)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, MAX_MESSAGE),
  remedy: REMEDIES[kind],
});

export const NOT_INSTALLED = failure("not-installed", "Codex is not installed, or not on the PATH.");

/** Names the failure that Codex described. */
export function classify(message: string): CodexFailure {
  const [kind] = SIGNS.find(([, sign]) => sign.test(message)) ?? ["failed"];
  return failure(kind, message || "Codex failed and gave no reason.");
}

/** Names the failure of a process that ended without finishing a turn. */
export function classifyExit({ stderr, status }: { stderr: string; status: string }): CodexFailure {
  // Quoted lines of config.toml are left out, since they may hold a key.
  const lines = stderr.split("\n").filter((line) => !/^WARNING:|^\s*\d* \|/.test(line));
  return classify(lines.join("\n").trim() || `Codex ended with ${status} before it finished.`);
}

/** Whether Codex is about to spend minutes on retries that will not help. */
export function hopeless(errors: readonly string[]): boolean {
  const twice = errors.filter((error) => /status:? 429|waiting for network|Connection failed/.test(error)).length > 1;
  return twice || errors.some((error) => classify(error).kind === "not-logged-in");
}
