import { expect, test } from "vitest";
import { afterReply, refusalOf } from "../../src/calls/budget.ts";
import { DEFAULT_SETTINGS } from "../../src/settings.ts";

const MINUTE = 60_000;
const NOW = 100 * MINUTE;
const failure = (kind, more = {}) => ({ ok: false, kind, message: "Down.", remedy: "Wait.", ...more });

/** The budget after these replies, each of which took `ms`. */
const after = (replies, ms = 1000) =>
  replies.reduce(
    (budget, reply) =>
      afterReply(budget, reply, DEFAULT_SETTINGS, { reviewAt: NOW - ms, calledAt: NOW - ms, now: NOW }),
    { calls: [], leases: [], failures: 0, answeredAt: 0 },
  );
const refused = (budget, later) =>
  ["advice", "background", "stop", "demand"].filter((priority) =>
    refusalOf(budget, DEFAULT_SETTINGS, priority, NOW + later),
  );

test.each([
  ["one quick failure", [failure("overloaded")], 1000, undefined],
  ["two in a row", [failure("overloaded"), failure("unreachable")], 1000, 15 * MINUTE],
  ["two with a success between", [failure("overloaded"), { ok: true }, failure("overloaded")], 1000, undefined],
  ["one slow failure", [failure("overloaded")], 28_000, 15 * MINUTE],
  ["a timeout", [failure("timeout")], 1000, 15 * MINUTE],
  ["a timeout of a review whose other parts were answered", [{ ok: true }, failure("timeout")], 120_000, undefined],
  ["a rate limit", [failure("rate-limit", { retryAfterMs: 6000 })], 1000, 6000],
  ["calls that were cancelled", [failure("aborted"), failure("aborted")], 30_000, undefined],
  ["calls that were never sent", Array(2).fill(failure("not-installed", { unsent: true })), 1000, undefined],
])("the pause after %s", (_, replies, ms, pause) => {
  expect(after(replies, ms).paused?.until).toBe(pause && NOW + pause);
});

test("during an outage only a review that nobody waits for tries again, and during a spent quota not even that", () => {
  const [outage, quota] = [after([failure("timeout")]), after([failure("quota", { pause: true })])];
  expect(refused(outage, 0)).toEqual(["advice", "background", "stop"]);
  expect(refused(outage, MINUTE)).toEqual(["advice", "stop"]);
  expect(refused(quota, MINUTE)).toEqual(["advice", "background", "stop"]);
  expect(refused(outage, 15 * MINUTE)).toEqual([]);
});
