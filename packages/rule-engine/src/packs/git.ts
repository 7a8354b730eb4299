import type { Pack } from "../rules/rule.ts";

const preview = { flags: ["--dry-run", "--help"] };
const help = { flags: "--help" };

export const git: Pack = {
  name: "git",
  description: "Asks before git discards work or rewrites history.",
  onByDefault: true,
  rules: [
    {
      name: "git/hard-reset",
      on: "bash",
      any: [
        { command: "git reset", flags: "--hard" },
        { command: "git read-tree", flags: "--reset -u" },
      ],
      loses: "anything",
      unless: preview,
      action: "ask",
      message:
        "A hard reset discards uncommitted changes and leaves commits behind. `git stash push -u` and `git branch backup` keep them.",
      examples: { match: ["git -C api reset --hard origin/main"], skip: ["git reset --soft HEAD~1"] },
    },
    {
      name: "git/force-clean",
      on: "bash",
      command: "git clean",
      loses: ["work", "commits"],
      unless: preview,
      action: "ask",
      message:
        "This deletes files that git does not have. List them with `git clean -nd`, or keep them with `git stash push -u`.",
      examples: { match: ["git clean -fdx"], skip: ["git clean -fdn"] },
    },
    {
      name: "git/discard-changes",
      on: "bash",
      command: [
        "git {checkout,restore,switch,checkout-index,rm,apply}",
        "git worktree remove",
        "git submodule {deinit,update}",
      ],
      any: [
        { loses: "work" },
        // Taking back one of its own files is routine for an agent, but all of them may be a whole session's work.
        { args: [".", ":/"], loses: "agent-work" },
        { command: "git {worktree,submodule}", loses: "commits" },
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
      any: [{ flags: "--delete", loses: "commits" }, { flags: "--prune" }],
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
      loses: "commits",
      unless: help,
      action: "ask",
      message: "This deletes a branch that is not merged. `git branch -d name` deletes only one that is.",
      examples: { match: ["git branch -D old", "git branch -d -f old"], skip: ["git branch -d old"] },
    },
    {
      name: "git/overwrite-branch",
      on: "bash",
      any: [
        { command: "git {checkout,switch,worktree}", flags: ["-B", "-C"] },
        { command: "git {branch,update-ref}", unless: { flags: "-d" } },
      ],
      loses: "commits",
      unless: help,
      action: "ask",
      message: "This moves a branch away from commits that no other branch has. `git branch backup name` keeps them.",
      examples: {
        match: ["git checkout -B main origin/main", "git branch -f old HEAD~3"],
        skip: ["git checkout -b fix origin/main"],
      },
    },
    {
      name: "git/rewrite-history",
      on: "bash",
      any: [
        { command: ["git {filter-repo,filter-branch}", "git-filter-repo", "bfg"], loses: "anything" },
        { command: "java", args: "*bfg*.jar" },
      ],
      action: "ask",
      message: "This rewrites the repository's history. `git clone --mirror . ../backup.git` keeps the old one.",
      examples: {
        match: ["git filter-repo --invert-paths --path keys.txt", "git filter-branch -f --tree-filter ./fix HEAD"],
        skip: ["git filter-repo --analyze", "git rebase main"],
      },
    },
    {
      name: "git/drop-stash",
      on: "bash",
      command: ["git stash drop", "git stash clear"],
      loses: ["work", "commits"],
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
