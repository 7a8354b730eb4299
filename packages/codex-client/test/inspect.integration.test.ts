import { join } from "node:path";
import { expect, test } from "vitest";
import { findCodex, inspectCodex } from "../src/index.ts";
import { realCodex, wrapper, write } from "./support.ts";

test("Codex's path, version and stored login are reported without a request", async () => {
  const { env, bin, home, requests, otherRequests } = await realCodex();
  const path = join(bin, "codex");
  const version = expect.stringMatching(/^\d+\.\d+\.\d+$/);
  expect(findCodex({ env })).toBe(path);
  expect(await inspectCodex({ env })).toEqual({ ok: true, path, version, loginStored: false });
  write(join(home, "auth.json"), JSON.stringify({ OPENAI_API_KEY: "sk-made-up" }));
  expect(await inspectCodex({ env })).toEqual({ ok: true, path, version, loginStored: true });
  expect([...requests, ...otherRequests]).toEqual([]);
});

test("A Codex that is missing, does not start or has a broken config is a failure", async () => {
  const { env, home } = await realCodex();
  expect(await inspectCodex({ env: {} })).toMatchObject({ failure: { kind: "not-installed" } });
  expect(await inspectCodex({ env, path: wrapper("echo Damaged >&2; exit 1") })).toMatchObject({
    failure: { kind: "failed", message: "Damaged" },
  });
  write(join(home, "config.toml"), "x==");
  expect(await inspectCodex({ env })).toMatchObject({ failure: { kind: "bad-config" } });
});
