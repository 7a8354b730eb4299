import { expect, test } from "vitest";
import { authorOf } from "../src/index.ts";

const change = { path: "/app/src/a.ts", times: [[50, 54]] };
const program = { start: 40, end: 60, anywhere: true, paths: [] };
const earlier = { ...program, start: 10, end: 20 };
const server = { start: 0, anywhere: true, background: true, paths: [] };
const naming = (path, call = program) => ({ ...call, anywhere: false, paths: [path] });

test.each([
  ["no call ran", [], [], "other"],
  ["a program was running", [program], [], "agent"],
  ["a program had ended", [earlier], [], "other"],
  ["a background shell was running", [server], [], "agent"],
  ["a tool was writing another file", [naming("/app/src/b.ts")], [], "other"],
  ["a tool had written this file earlier", [naming("/app/src/a.ts", earlier)], [program], "agent"],
  ["a call was writing its folder", [naming("/app/src")], [program], "agent"],
  ["a call had written its folder earlier", [naming("/app/src", earlier)], [], "other"],
  ["a call was writing a folder of a similar name", [naming("/app/sr")], [], "other"],
  ["two agents' programs were running", [program], [program], "unknown"],
  ["another agent's tool was writing it", [program], [naming("/app/src/a.ts")], "other"],
  ["another agent's program ran beside a background shell", [server], [program], "other"],
  ["a program ran beside another agent's background shell", [program], [server], "agent"],
])("when %s, the author is found", (_, own, others, author) => {
  expect(authorOf(change, own, others)).toBe(author);
});

test("a file that a program made is the agent's even after someone else has written to it", () => {
  expect(authorOf({ ...change, times: [...change.times, [15, 19]] }, [earlier])).toBe("agent");
});
