import * as fs from "node:fs";
import { dirname } from "node:path";
import { createSandbox } from "@reflexkit/hook-sdk/testing";
import { restoreCopy } from "@reflexkit/worktree/loss";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { gitStateOf, treeOf, withGuard } from "./home.ts";

const FOLDERS = ["a", "a/b", "c d", "kept"];
const FILES = ["top", "a/one", "a/b/two", "a/b/é 3", "c d/-four", "c d/[five]", "kept/six", "kept/seven"];

const file = fc.constantFrom(...FILES);
const entry = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ bytes: fc.uint8Array({ minLength: 1 }), mode: fc.constantFrom(0o644, 0o755, 0o600) }),
  },
  { weight: 1, arbitrary: fc.record({ target: fc.constantFrom("nowhere", "elsewhere") }) },
);
const layer = fc.array(fc.tuple(file, entry), { minLength: 1, maxLength: 6 });

/** Each is a command for the guard, and the same deed through plain calls. */
const git = (...args) => ({
  command: `git ${args.map((arg) => `'${arg}'`).join(" ")}`,
  run: (box) => box.git(...args),
});
const anyPath = fc.constantFrom(...FILES, ...FOLDERS);
const accident = fc.oneof(
  anyPath.map((name) => ({
    command: `rm -rf './${name}'`,
    run: (box) => fs.rmSync(box.path(name), { recursive: true, force: true }),
  })),
  file.map((name) => ({
    command: `echo replaced > './${name}'`,
    run: (box) => fs.lstatSync(box.path(name)).isFile() && fs.writeFileSync(box.path(name), "replaced\n"),
  })),
  fc.constantFrom(".", "a", "c d").map((name) => git("restore", name)),
  fc
    .tuple(fc.constantFrom("HEAD", "HEAD~1"), fc.constantFrom(".", "a"))
    .map(([from, name]) => git("checkout", from, "--", name)),
  fc.constantFrom("HEAD", "HEAD~1").map((to) => git("reset", "--hard", to)),
  fc.constantFrom("-fd", "-fdx", "-fdX").map((flags) => git("clean", flags)),
  fc.constant(git("rm", "-rf", "a")),
);

function apply(box, entries) {
  for (const [name, { bytes, mode, target }] of entries) {
    fs.mkdirSync(dirname(box.path(name)), { recursive: true });
    fs.rmSync(box.path(name), { force: true });
    if (target) fs.symlinkSync(target, box.path(name));
    else fs.writeFileSync(box.path(name), bytes, { mode });
  }
}

test("undo restores the tree, the index and the refs exactly, and undoing that restores what the accident left", async () => {
  let undone = 0;
  const property = fc.asyncProperty(
    fc.tuple(layer, layer, layer, layer),
    accident,
    async (layers, { command, run }) => {
      const box = withGuard(createSandbox({ ".gitignore": "/kept\n" }, { git: false }));
      const state = () => ({ tree: treeOf(box.cwd), ...gitStateOf(box) });
      const asGitWould = (entries) =>
        entries.map(([name, one]) => [name, { ...one, mode: one.mode === 0o600 ? 0o644 : one.mode }]);
      try {
        const [first, second, staged, unstaged] = layers;
        apply(box, asGitWould(first));
        box.gits("init -qb main", "add -A", "commit -qm First");
        apply(box, asGitWould(second));
        box.gits("add -A", "commit -q --allow-empty -m Second");
        apply(box, staged);
        box.gits("add -A");
        apply(box, unstaged);
        box.tick();

        const before = state();
        await box.judge(command);
        expect(state()).toEqual(before);
        const unsaved = box.git("ls-files", "-zmo", "--", ".") + box.git("diff", "--cached", "-z", "--name-only");
        try {
          run(box);
        } catch {
          // The path is not there.
        }
        box.gits("reflog expire --expire=now --all", "prune");
        const after = state();

        const restored = await box.undo();
        if (!restored) {
          const contentOf = ({ tree }, name) => tree[name]?.replace(/^\d+ /, "");
          for (const name of unsaved.split("\0")) expect(contentOf(after, name), name).toBe(contentOf(before, name));
          return;
        }
        undone++;
        expect(state()).toEqual(before);
        await restoreCopy(restored.before);
        expect(state()).toEqual(after);
      } finally {
        box.remove();
      }
    },
  );
  await fc.assert(property, process.env.FUZZ_SECONDS ? {} : { numRuns: 40 });
  expect(undone).toBeGreaterThan(15);
});
