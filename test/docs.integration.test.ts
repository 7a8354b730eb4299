import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createSandbox } from "@reflexkit/hook-sdk/testing";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { codeBlocks, filesMatching, read, root } from "./support/repository.ts";

test("every link in the docs leads to a file, and the README links every page", () => {
  const broken = filesMatching("*.md").flatMap((file) =>
    [...read(file).matchAll(/\]\((?!https?:|#)([^)#\s]+)/g)]
      .filter(([, target]) => !existsSync(join(root, dirname(file), target)))
      .map(([, target]) => `${file}: ${target}`),
  );
  expect(broken).toEqual([]);
  expect(filesMatching("docs/*.md").filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

// The commands of one block share a new project. Only the plugin's own command is ever started.
test.each(codeBlocks("console"))("the terminal session at $where shows real output", async ({ code }) => {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const env = sandbox.env({ PATH: `${join(root, "apps/plugin/bin")}:${sandbox.env().PATH}` });
  for (const exchange of code.split(/^\$ /m).slice(1)) {
    const [line, ...shown] = exchange.trimEnd().split("\n");
    const [program, ...args] = line.match(/'[^']*'|"[^"]*"|\S+/g).map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
    expect(program).toBe("reflexkit");
    const { all } = await execa(program, args, { cwd: sandbox.cwd, env, extendEnv: false, all: true, reject: false });
    expect(all).toBe(shown.join("\n"));
  }
});
