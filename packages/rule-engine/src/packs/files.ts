import type { Pack } from "../rules/rule.ts";

export const files: Pack = {
  name: "files",
  description: "Stops recursive deletes, except inside the project and in temporary folders.",
  onByDefault: true,
  rules: [
    {
      name: "files/delete-root-or-home",
      on: "delete",
      recursive: true,
      where: ["root", "home", "above"],
      action: "reject",
      message:
        "This would delete the system, the home folder or a folder that holds the project. Name just what is to go, as in `rm -rf dist`.",
      examples: { match: ["rm -rf /", 'rm -r "$HOME"'], skip: ["rm -rf /tmp/build"] },
    },
    {
      name: "files/delete-project",
      on: "delete",
      recursive: true,
      where: "project",
      action: "reject",
      message: "This would delete the whole project. Name just what is to go, as in `rm -rf dist`.",
      examples: { match: ['rm -rf "$PWD"', "rm -rf *"], skip: ["rm -rf node_modules dist/*"] },
    },
    {
      name: "files/delete-git-folder",
      on: "delete",
      recursive: true,
      // The folder itself is covered by what it holds; locks, hooks and the state of a rebase are not history.
      path: [".git/objects", ".git/refs/heads"],
      unless: [{ where: ["root", "home", "above", "project"] }, { path: ["tmp_*", "*.lock"] }],
      action: "reject",
      message: "This would delete the project's history. To find what is wrong with it, run `git fsck`.",
      examples: { match: ["rm -rf .git"], skip: ["rm -rf .git/rebase-merge", "rm -rf vendor/lib/.git"] },
    },
    {
      name: "files/delete-outside",
      on: "delete",
      recursive: true,
      where: "outside",
      action: "ask",
      message: "This deletes a folder outside the project. Keep scratch files in one made by `mktemp -d`.",
      examples: { match: ["rm -r ~/Documents"], skip: ['rm -rf "$BUILD_DIR"', "rm ~/old.log"] },
    },
  ],
};
