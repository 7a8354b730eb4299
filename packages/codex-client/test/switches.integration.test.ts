import { expect, test } from "vitest";
import type { CodexEvent } from "../src/index.ts";
import { realCodex, wrapper } from "./support.ts";

/** The real Codex, made to reject each named switch in its own words: a misspelling stands in for the unknown. */
const lacking = (...names: string[]) =>
  wrapper(`for arg do
  shift
  case "$arg" in ${names.map((name) => `${name}) arg=${name}_zz;; ${name}=*) arg=${name}_zz=false;;`).join(" ")} esac
  set -- "$@" "$arg"
done
exec 4>&1
codex "$@" 2>&1 >&4 | sed s/_zz//g >&2`);

test("Optional flags and keys that Codex rejects are dropped, with one model call in all", async () => {
  const codex = await realCodex();
  const events: CodexEvent[] = [];
  const path = lacking("--color", "features.sleep_tool", "model_catalog_json");
  expect(await codex.run({ path, onEvent: (event) => events.push(event) })).toMatchObject({ ok: true, text: "PASS" });
  expect(events.flatMap((event) => (event.type === "warning" ? [event.message] : [])).sort()).toEqual([
    "This Codex lacks --color; running without.",
    "This Codex lacks features.sleep_tool; running without.",
    "This Codex lacks model_catalog_json; running without.",
  ]);
  expect(codex.requests).toHaveLength(1);
});

test.for([
  "--sandbox",
  "--ephemeral",
  "--ignore-rules",
  "features.shell_tool",
  "features.hooks",
  "notify",
  "web_search",
])("A Codex that lacks %s is too old, and is sent nothing", async (name) => {
  const codex = await realCodex();
  expect(await codex.run({ path: lacking(name) })).toMatchObject({
    failure: { kind: "too-old", message: `This Codex lacks ${name}, which a private turn needs.` },
  });
  expect(codex.requests).toEqual([]);
});

test("Nothing is sent when the MCP servers cannot be listed", async () => {
  const codex = await realCodex();
  const path = wrapper('[ "$1" = mcp ] && exit 3\nexec codex "$@"');
  expect(await codex.run({ path })).toMatchObject({
    failure: { kind: "failed", message: "Codex ended with exit code 3 before it finished." },
  });
  expect(codex.requests).toEqual([]);
});

test("A model catalog that Codex will not take back is left out", async () => {
  const codex = await realCodex();
  const path = wrapper(`[ "$1" = debug ] && exec echo '{"models":[{}]}'\nexec codex "$@"`);
  expect(await codex.run({ path })).toMatchObject({ ok: true, text: "PASS" });
});
