import { expect, test } from "vitest";
import {
  collected,
  interrupted,
  isAnswering,
  joined,
  NO_TURN,
  started,
  stopped,
  stopping,
} from "../../src/turn/turn.ts";

const prompt = { now: 1, isPrompt: true, byPerson: true, request: "Go." };
const running = Object.freeze(started(NO_TURN, prompt, { snapshot: { root: "/app", at: 10, trees: [] } }));
const stop = { now: 2, change: "first", hasBlockingFinding: true, hasAnswered: false, working: false, maxRounds: 2 };

test("stops are blocked until the rounds are used up, and a person's prompt renews them", () => {
  const twice = stopped(stopped(running, stop), { ...stop, change: "second" });
  expect(twice).toMatchObject({ ended: false, rounds: 2 });
  expect(stopped(twice, stop)).toMatchObject({ ended: true, rounds: 2 });
  expect(joined(twice, { ...prompt, byPerson: false }, []).rounds).toBe(2);
  expect(joined(twice, prompt, []).rounds).toBe(0);
});

test("a stop with the same change is an answer, once, after which that change blocks no more", () => {
  const blocked = stopped(running, stop);
  expect(["first", "second"].map((change) => isAnswering(blocked, change))).toEqual([true, false]);
  const answered = stopped(blocked, { ...stop, hasAnswered: true });
  expect([answered.ended, isAnswering(answered, "first"), stopped(answered, stop).rounds]).toEqual([true, false, 1]);
  expect(stopped(answered, { ...stop, change: "second" })).toMatchObject({ ended: false, rounds: 2 });
});

test("a turn stays open for a subagent that still works, and through an interrupt for a queued prompt", () => {
  expect(stopped(running, { ...stop, hasBlockingFinding: false, working: true }).ended).toBe(false);
  expect([running, joined(running, prompt, [])].map((turn) => interrupted(turn).ended)).toEqual([true, false]);
});

test("a stop that neither continues a turn nor had a start answers only for what came after the last one", () => {
  const changed = [{ path: "/app/a.ts", version: "v" }];
  const ended = interrupted(collected(running, { collectedAt: 20, changed, carried: [] }));
  expect(stopping(ended, true)).toBe(ended);
  expect(stopping(ended, false)).toMatchObject({ startedAt: 20, earlier: changed, changed: [] });
});
