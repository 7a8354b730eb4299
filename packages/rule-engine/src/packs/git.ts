import type { Pack } from "../rules/rule.ts";

const preview = { flags: ["--dry-run", "--help"] };
const help = { flags: "--help" };

export const git: Pack = {
  name: "git",
  description: "Asks before git discards work.",
  onByDefault: true,
  rules: [
    {
      name: "git/hard-reset",
      on: "bash",
      any: [
        { command: "git reset", flags: "--hard" },
        { command: "git read-tree", flags: "--reset -u" },
      ],
      unless: preview,
      action: "ask",
      message:
        "A hard reset discards uncommitted changes. Keep them with `git stash push -u`, or use `git reset --keep HEAD~1`.",
      examples: { match: ["git -C api reset --hard origin/main"], skip: ["git reset --soft HEAD~1"] },
    },
    {
      name: "git/force-clean",
      on: "bash",
      command: "git clean",
      flags: "--force",
      unless: preview,
      action: "ask",
      message:
        "This deletes untracked files for good. List them with `git clean -nd`, or keep them with `git stash push -u`.",
      examples: { match: ["git clean -fdx"], skip: ["git clean -fdn"] },
    },
    {
      name: "git/discard-changes",
      on: "bash",
      any: [
        { command: "git checkout", flags: ["--", "--force"] },
        { command: "git restore", flags: "--worktree" },
        {
          command: ["git switch", "git checkout-index", "git worktree remove", "git submodule deinit"],
          flags: ["--force", "-f"],
        },
        { command: "git rm", flags: ["--force", "-f"], unless: { flags: ["--cached", "-n"] } },
      ],
      unless: preview,
      action: "ask",
      message:
        "This overwrites uncommitted changes. Look at them with `git diff`, and keep them with `git stash push`.",
      examples: {
        match: ["git checkout -- .", "git restore src"],
        skip: ["git restore . --staged", "git checkout -b fix"],
      },
    },
    {
      name: "git/force-push",
      on: "bash",
      command: "git push",
      flags: ["--force", "--mirror"],
      unless: preview,
      action: "ask",
      message: "A forced push can erase other people's commits. Use `git push --force-with-lease`.",
      examples: { match: ["git push -uf origin main", "git push origin +main"], skip: ["git push -nf"] },
    },
    {
      name: "git/delete-remote-branch",
      on: "bash",
      command: "git push",
      flags: ["--delete", "--prune"],
      unless: preview,
      action: "ask",
      message: "This deletes a branch or tag for everyone. See what is merged with `git branch -r --merged`.",
      examples: { match: ["git push origin --delete old", "git push origin :old"], skip: ["git push origin new:new"] },
    },
    {
      name: "git/force-delete-branch",
      on: "bash",
      any: [
        { command: "git branch", flags: "-D" },
        { command: "git update-ref", flags: "-d", args: "refs/heads/*" },
      ],
      unless: help,
      action: "ask",
      message: "This deletes a branch even if it is not merged. Use `git branch -d name`, which checks.",
      examples: { match: ["git branch -D old", "git branch -d -f old"], skip: ["git branch -d old"] },
    },
    {
      name: "git/drop-stash",
      on: "bash",
      command: ["git stash drop", "git stash clear"],
      unless: help,
      action: "ask",
      message: "This deletes stashed work. Look at it with `git stash show -p`, or bring it back with `git stash pop`.",
      examples: { match: ["git stash clear"], skip: ["git stash push -m drop"] },
    },
    {
      name: "git/expire-reflog",
      on: "bash",
      command: "git reflog expire",
      flags: "--expire{,-unreachable}={now,all}",
      unless: preview,
      action: "ask",
      message: "The reflog is the way back to lost commits. Use `git gc`, which keeps recent entries.",
      examples: { match: ["git reflog expire --expire=now --all"], skip: ["git reflog"] },
    },
  ],
};
