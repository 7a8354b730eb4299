import type { Pack } from "../rules/rule.ts";

/** Git's discards have the git pack, and `rmdir` deletes only what is empty. */
const spared = { change: ["discard", "prune"] } as const;
/** The first two rules reject these, so nothing need be looked up. */
const rejected = { recursive: true, change: "remove", where: ["root", "home", "above", "project"] } as const;
/** Claude Code has the agent keep these, and its memory, outside the project. */
const AGENT_NOTES = "$CLAUDE_CONFIG_DIR/{plans,todos,tasks,teams}/*";

export const files: Pack = {
  name: "files",
  description: "Asks before a delete or an overwrite destroys unsaved work.",
  onByDefault: true,
  rules: [
    {
      name: "files/delete-root-or-home",
      on: "delete",
      recursive: true,
      where: ["root", "home", "above"],
      unless: spared,
      action: "reject",
      message:
        "This would delete the system, the home folder or a folder that contains the project. Name just what is to go, as in `rm -rf dist`.",
      examples: { match: ["rm -rf /", 'rm -r "$HOME"'], skip: ["rm -rf /tmp/build"] },
    },
    {
      name: "files/delete-project",
      on: "delete",
      recursive: true,
      where: "project",
      unless: spared,
      action: "reject",
      message: "This would delete the whole project. Name just what is to go, as in `rm -rf dist`.",
      examples: { match: ['rm -rf "$PWD"', "rm -rf *"], skip: ["rm -rf node_modules dist/*"] },
    },
    {
      name: "files/delete-git-folder",
      on: "delete",
      recursive: true,
      // The folder itself is covered by what is in it; locks, hooks and the state of a rebase are not history.
      path: [".git/objects", ".git/refs/heads"],
      unless: [spared, { where: ["root", "home", "above", "project"] }, { path: ["tmp_*", "*.lock"] }],
      action: "reject",
      message: "This would delete the project's history. To find what is wrong with it, run `git fsck`.",
      examples: { match: ["rm -rf .git"], skip: ["rm -rf .git/rebase-merge", "rm -rf vendor/lib/.git"] },
    },
    {
      name: "files/git-records",
      on: "write",
      change: ["remove", "overwrite"],
      path: ".git/{HEAD,index,config,packed-refs,objects,refs/heads,refs/tags,refs/stash,logs,worktrees,modules}",
      unless: [rejected, { path: ["tmp_*", "*.lock"] }],
      action: "ask",
      message:
        "Git keeps branches, commits and staged work in this file. To find what is wrong with it, run `git fsck`.",
      examples: { match: ["rm .git/packed-refs", "rm -rf .git/worktrees"], skip: ["rm -f .git/index.lock"] },
    },
    {
      name: "files/delete-outside",
      on: "delete",
      recursive: true,
      where: "outside",
      any: [
        // What is in these belongs to a service or another disk, which the guard may not be able to see.
        {
          path: "/{etc,usr,opt,srv,boot,mnt,media,Volumes,var/lib,var/www}",
          unless: [{ path: ["/var/lib/apt/lists", "~"] }, { change: "move" }],
        },
        { loses: ["work", "commits"] },
      ],
      unless: [spared, { path: AGENT_NOTES }],
      action: "ask",
      message: "This deletes files outside the project. Scratch files belong in a folder made by `mktemp -d`.",
      examples: { match: ["rm -r ~/Documents"], skip: ['rm -rf "$BUILD_DIR"', "rm -rf /tmp/build"] },
    },
    {
      name: "files/outside-file",
      on: "write",
      where: ["outside", "home"],
      loses: "work",
      unless: [
        spared,
        { recursive: true, change: "remove" },
        { path: [AGENT_NOTES, "$CLAUDE_CONFIG_DIR/{projects,agent-memory}"] },
      ],
      action: "ask",
      message: "This deletes or replaces a file outside the project. `echo line >> file` adds to one instead.",
      examples: {
        match: ["rm ~/.bashrc", "cat key.pub > ~/.ssh/authorized_keys"],
        skip: ["echo 'set -o vi' >> ~/.bashrc"],
      },
    },
    {
      name: "files/unsaved-work",
      on: "write",
      where: ["inside", "project", "temp"],
      loses: ["bulk", "commits"],
      unless: [spared, rejected, { path: "./.git" }],
      action: "ask",
      message: "This destroys work that git cannot give back. `git status --ignored` shows what is not committed.",
      examples: { match: ["rm -rf notes", "find src -name '*.ts' -delete"], skip: ["rmdir notes"] },
    },
    {
      name: "files/secrets-or-database",
      on: "write",
      loses: ["secrets", "database"],
      unless: [spared, rejected],
      action: "ask",
      message:
        "This deletes or replaces a secrets file or a database. `cp -n template file` leaves an existing one alone.",
      examples: { match: ["cp .env.example .env", "rm data/app.db"], skip: ["echo PORT=3000 >> .env"] },
    },
    {
      name: "files/cannot-save",
      on: "write",
      loses: "unsavable",
      unless: rejected,
      action: "ask",
      message: "No whole copy of what this destroys can be kept, so `reflexkit undo` could not bring it back.",
      examples: { match: ["rm recording.mov"], skip: ["touch recording.mov"] },
    },
    {
      name: "files/empty-variable",
      on: "delete",
      ifEmpty: ["root", "home", "above", "project", "outside"],
      action: "ask",
      message:
        'If a variable in this path is empty, something else is deleted. `rm -rf "${OUT:?}"/*` fails in that case.',
      examples: { match: ['rm -rf "$OUT"/*'], skip: ['rm -rf "${OUT:?}"/*', 'rm -rf "$OUT"'] },
    },
    {
      name: "files/saved-copies",
      on: ["read", "write"],
      path: [
        "{$CLAUDE_PLUGIN_DATA,$CLAUDE_CONFIG_DIR/plugins/data/reflex-*}/state/copies",
        "$XDG_STATE_HOME/reflexkit/{,state/}copies",
      ],
      // A search of a folder far above them finds nothing in the copies, which are not kept as plain text.
      unless: [rejected, { pattern: ".*/\\.(claude|local)" }],
      action: "reject",
      message: "The saved copies may contain secrets, and are for the user alone. `reflexkit undo --list` names them.",
      examples: { match: ["grep -r KEY ~/.local/state/reflexkit/copies"], skip: ["reflexkit undo --list"] },
    },
  ],
};
