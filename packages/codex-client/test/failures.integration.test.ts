import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inspectCodex, runCodex } from "../src/index.ts";
import { type Step, scriptedServer } from "../src/testing/index.ts";
import { folder, realCodex, wrapper } from "./support.ts";

const failed = (kind: string, words: string) => ({
  ok: false,
  failure: { kind, message: expect.stringContaining(words), remedy: expect.stringMatching(/^[A-Z].*\.$/) },
});
const http = (status: number, error: object): Step => ({ status, body: { error } });
const noRetries = { request_max_retries: 0, stream_max_retries: 0 };

test.for<[string, Step, string, string]>([
  ["A 429", { status: 429 }, "rate-limit", "429 Too Many Requests"],
  ["A usage limit", http(429, { type: "usage_limit_reached", plan_type: "plus" }), "quota", "hit your usage limit"],
  ["A spent quota", http(429, { type: "insufficient_quota", code: "insufficient_quota" }), "quota", "Quota exceeded"],
  ["A 500", { status: 500 }, "overloaded", "high demand"],
  ["A 503", http(503, { code: "server_is_overloaded" }), "overloaded", "at capacity"],
  [
    "An unknown model (404)",
    http(404, { code: "model_not_found", message: "The model `x` does not exist or you do not have access to it." }),
    "unknown-model",
    "does not exist",
  ],
  [
    "An unknown model (400)",
    { status: 400, body: { detail: "The 'x' model is not supported when using Codex with a ChatGPT account." } },
    "unknown-model",
    "is not supported",
  ],
  ["Too long a context", { end: { code: "context_length_exceeded", message: "" } }, "too-large", "ran out of room"],
  ["A cut stream", { text: "PASS", end: "cut" }, "unreachable", "stream disconnected"],
  ["A streamed server error", { end: { code: "server_error", message: "Boom" } }, "overloaded", "Boom"],
  ["An error of no known kind", http(400, { message: "Teapot" }), "failed", "Teapot"],
])("%s is a named failure", async ([, script, kind, words]) => {
  const codex = await realCodex({ script, provider: noRetries });
  expect(await codex.run()).toEqual(failed(kind, words));
  expect(codex.requests).toHaveLength(1);
});

// The later requests hang, so these end only if the client gives up by itself.
const forever = { timeoutMs: Number.POSITIVE_INFINITY };

test("A 401 ends the turn without Codex's five retries", async () => {
  const codex = await realCodex({ script: [{ status: 401 }, { end: "hang" }] });
  expect(await codex.run(forever)).toEqual(failed("not-logged-in", "401 Unauthorized"));
});

test("Without a login the built-in provider's refusal is named", async () => {
  const codex = await realCodex({ script: { status: 401 }, config: { model_provider: "openai" } });
  expect(await codex.run()).toEqual(failed("not-logged-in", "401 Unauthorized"));
  expect(codex.requests[0].headers.authorization).toBeUndefined();
});

test("A provider key that is not set is named", async () => {
  const codex = await realCodex();
  const env = { ...codex.env, SCRIPTED_CODEX_KEY: undefined };
  expect(await codex.run({ env })).toEqual(failed("not-logged-in", "SCRIPTED_CODEX_KEY"));
  expect(codex.requests).toEqual([]);
});

test("A 429 with Retry-After is waited out once, but not twice", async () => {
  const busy = { status: 429, headers: { "retry-after": "1" } };
  const codex = await realCodex({ script: [busy, "PASS", busy, busy, { end: "hang" }] });
  expect(await codex.run(forever)).toMatchObject({ ok: true, text: "PASS" });
  expect(await codex.run(forever)).toEqual(failed("rate-limit", "429"));
});

test("Azure's time to retry is waited out once, and a longer one is returned", async () => {
  const limit = (seconds) => ({
    end: {
      code: "rate_limit_exceeded",
      message: `You have exceeded the token rate limit. Please retry after ${seconds} seconds. See https://example.test/quotaincrease`,
    },
  });
  const codex = await realCodex({ script: [limit(1), "PASS"], provider: noRetries });
  expect(await codex.run(forever)).toMatchObject({ ok: true, text: "PASS" });
  const busy = await realCodex({ script: [limit(60), { end: "hang" }] });
  expect(await busy.run(forever)).toMatchObject({ failure: { kind: "rate-limit", retryAfterMs: 60_000 } });
});

test("Server errors end the turn after a few requests, where Codex would make thirty", async () => {
  const codex = await realCodex({ script: [...Array(5).fill({ status: 500 }), { end: "hang" }] });
  expect(await codex.run(forever)).toEqual(failed("overloaded", "high demand"));
  const boom = { end: { code: "server_error", message: "Boom" } };
  const streaming = await realCodex({ script: [boom, boom, { end: "hang" }] });
  expect(await streaming.run(forever)).toEqual(failed("overloaded", "Boom"));
});

test("A Codex below the version floor is named, and is sent nothing", async () => {
  const codex = await realCodex();
  const path = wrapper('[ "$1" = --version ] && exec echo codex-cli 0.145.0\nexec codex "$@"');
  const tooOld = failed("too-old", "Codex 0.145.0 is too old: a private turn needs 0.153.4 or later.");
  expect(await codex.run({ path })).toEqual(tooOld);
  expect(await inspectCodex({ env: codex.env, path })).toEqual(tooOld);
  expect(codex.requests).toEqual([]);
});

test("An unreachable provider ends the turn, though Codex would go on trying", async () => {
  const gone = await scriptedServer();
  await gone.close();
  const provider = { base_url: `${gone.origin}/v1`, request_max_retries: 0, stream_max_retries: 100 };
  const codex = await realCodex({ provider });
  expect(await codex.run(forever)).toEqual(failed("unreachable", "Connection failed"));
});

test("A silent stream ends at the deadline", async () => {
  const codex = await realCodex({ script: { text: "PASS", end: "hang" } });
  expect(await codex.run({ timeoutMs: 3000 })).toEqual(failed("timeout", "Codex did not answer within 3 s."));
});

test("A broken config.toml is named by line, and its text is not repeated", async () => {
  const codex = await realCodex();
  appendFileSync(join(codex.home, "config.toml"), '\ntoken == "hunter2"\n');
  const result = await codex.run();
  expect(result).toEqual(failed("bad-config", "config.toml:"));
  expect(JSON.stringify(result)).not.toContain("hunter2");
});

test("A provider that config.toml does not define is a fault of the config", async () => {
  const codex = await realCodex({ config: { model_provider: "missing" } });
  expect(await codex.run()).toEqual(failed("bad-config", "missing"));
});

test("A prompt past Codex's limit is too large", async () => {
  const codex = await realCodex();
  expect(await codex.run({ prompt: "x".repeat(1_048_577) })).toEqual(failed("too-large", "1048576"));
  expect(codex.requests).toEqual([]);
});

test("Codex may exit while a large prompt is still being written", async () => {
  const codex = await realCodex();
  const path = wrapper('[ "$1" = exec ] && exec codex exec --full-auto -\nexec codex "$@"');
  expect(await codex.run({ path, prompt: "x".repeat(1_000_000) })).toEqual(failed("failed", "'--full-auto'"));
});

test("A missing Codex is named, and a relative PATH entry is not searched", async () => {
  const missing = failed("not-installed", "not installed");
  expect(await runCodex({ prompt: "Hi", env: { PATH: `node_modules/.bin:${folder()}` } })).toEqual(missing);
  expect(await runCodex({ prompt: "Hi", env: {}, path: folder() })).toEqual(missing);
});
