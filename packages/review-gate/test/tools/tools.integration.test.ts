import { expect, test } from "vitest";
import { CART, repository, TO_CENTS } from "../evidence/support.ts";

const NOT_AVAILABLE = expect.stringMatching(/^Not available/);
const NO_LINE = "No line contains this text.";

test("the tools read, list and search the tracked and the changed files", async () => {
  const files = { ...CART, "win.txt": "\ufeffone\r\ntwo\r\n", "private/a.ts": "" };
  const { read, search } = await repository(files).request({ "src/new.ts": "total([]);\n" });
  expect(await read({ path: "./src/pay.ts", start: 5, end: 5 })).toBe(
    "5 const due = total(items);\n(The file has 6 lines.)",
  );
  expect(await read({ path: "win.txt" })).toBe("1 one\n2 two");
  expect(await read({ path: "." })).toBe("src/\nwin.txt");
  expect(await read({ path: "src/" })).toBe("src/cart.ts\nsrc/pay.ts\nsrc/new.ts");
  expect(await search({ text: "total([", path: "src" })).toBe("src/new.ts:1: total([]);");
  expect(await search({ text: "due * 1" })).toBe("src/pay.ts:6: charge(due * 100);");
  expect(await search({ text: "--help" })).toBe(NO_LINE);
  expect(await search({ text: 3 })).toMatch(/^`text` must be/);
});

test("a withheld, untracked, linked or outside file cannot be read or searched", async () => {
  const { sh, root, request } = repository({
    ...CART,
    "private/key.txt": "zebra\n",
    "was-file": "",
    "was-folder/key.txt": "",
  });
  sh(
    "ln -s private/key.txt link; COMMIT; echo zebra > untracked; ln -sf private/key.txt was-file; rm -r was-folder; ln -s private was-folder",
  );
  const { read, search } = await request(TO_CENTS);
  const paths = [
    "private/key.txt",
    "private",
    "src/../private/key.txt",
    "untracked",
    "link",
    "was-file",
    "was-folder/key.txt",
  ];
  for (const path of [...paths, ".git/config", `${root}/src/pay.ts`, "..", "missing"]) {
    expect([path, await read({ path })]).toEqual([path, NOT_AVAILABLE]);
  }
  expect(await search({ text: "zebra" })).toBe(NO_LINE);
});

test("a search cannot confirm a guess at a masked secret", async () => {
  const { read, search } = await repository({ ...CART, "db.ts": 'login("hunter2");\n' }).request(TO_CENTS);
  expect([await search({ text: "hunter" }), await search({ text: "wrong" })]).toEqual([NO_LINE, NO_LINE]);
  expect(await read({ path: "db.ts" })).toBe('1 login("[masked]");');
});

test("a result, all results together and the number of calls are capped", async () => {
  const { request } = repository({ ...CART, "long.txt": `${"x".repeat(99)}\n`.repeat(2000) });
  const { read } = await request(TO_CENTS);
  const results = [];
  for (let call = 0; call < 10; call++) results.push(await read({ path: "long.txt", end: 2000 }));
  expect(results[0]).toMatch(/\n\(There is more\. Read on from the next line\.\)$/);
  expect(results[0].length).toBeLessThan(12_100);
  expect(results.join("").length).toBeLessThan(97_000);
  expect(results.at(-1)).toMatch(/^The tools' limit/);

  const fresh = await request(TO_CENTS);
  const answers = await Promise.allSettled(Array.from({ length: 25 }, () => fresh.read({ path: "src/pay.ts" })));
  expect(answers[15].value).toContain("charge");
  expect(answers[16].value).toMatch(/^The tools' limit/);
  expect(answers[24].reason.message).toBe("The reviewer went on calling tools past their limit.");
});
