import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");

export const read = (path) => readFileSync(join(root, path), "utf8");

/** The packages that are published. */
export const libraries = readdirSync(join(root, "packages")).filter(
  (name) => !JSON.parse(read(`packages/${name}/package.json`)).private,
);

/** The repository's files that match git pathspecs, committed or not, relative to its root. */
export const filesMatching = (...pathspecs) =>
  execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...pathspecs], {
    cwd: root,
    encoding: "utf8",
  })
    .split("\0")
    .filter((path) => path && existsSync(join(root, path)));

/** Every fenced block of one language in the Markdown files, with where it starts. */
export const codeBlocks = (language) =>
  filesMatching("*.md").flatMap((file) => {
    const text = read(file);
    return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\`$`, "gm"))].map((match) => ({
      where: `${file}:${text.slice(0, match.index).split("\n").length}`,
      code: match[1],
    }));
  });
