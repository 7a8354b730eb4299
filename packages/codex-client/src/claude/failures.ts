import { type Cause, CODEX_REMEDIES, type FailureKind, firstSign, type Remedies } from "../failures.ts";

export const CLAUDE_REMEDIES: Remedies = {
  ...CODEX_REMEDIES,
  "not-installed": "Install it with `npm install -g @anthropic-ai/claude-code`, and put `claude` on the PATH.",
  "too-old": "Update it with `claude update`.",
  "not-logged-in": "Run `claude auth login`, or set ANTHROPIC_API_KEY.",
  unreachable: "Check the network, and ANTHROPIC_BASE_URL if you have set it.",
  "unknown-model": "Choose a model that your account offers.",
  failed: "Run `claude -p hello` to see whether Claude Code works by itself.",
};

/** Matched against Claude Code's error codes, followed by its sentence. The first match wins. */
const SIGNS: [FailureKind, RegExp][] = [
  ["too-old", /unknown option/],
  ["not-logged-in", /authentication_failed|oauth_org_not_allowed/],
  // A subscription's spent allowance has the code of any other 429.
  ["quota", /billing_error|hit your .{0,20}limit|usage limit/i],
  ["rate-limit", /rate_limit/],
  ["too-large", /prompt_too_long/],
  ["unknown-model", /model_not_found/],
  ["unreachable", /connection_failed/],
  ["overloaded", /server_error|overloaded/],
  ["invalid-reply", /structured_output_retries/],
];

export const classifyClaude = (message: string, codes: unknown[] = []): Cause => ({
  kind: firstSign(SIGNS, [...codes, message].join(" ")),
  message,
});
