import { chmodSync, symlinkSync, truncateSync } from "node:fs";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createHome } from "./home.ts";

/** `silent` runs with no word, and `saved` runs after a line that names the copy. */
const outcomeOf = ({ decision, verdict, user }) =>
  decision ? verdict : /^reflex: Saved/.test(user) ? "saved" : user || "silent";

const rows = (table) =>
  Object.entries(table).flatMap(([wanted, commands]) =>
    `${commands}`
      .trim()
      .split("\n")
      .map((command) => [wanted, command.trim()]),
  );

function inHome(title, prepare, table) {
  describe(title, () => {
    const home = createHome();
    afterAll(home.remove);
    prepare(home);
    test.each(rows(table))("%s: %s", async (wanted, command) => {
      expect(outcomeOf(await home.judge(command))).toBe(wanted);
    });
  });
}

inHome("with the user's work all around", () => {}, {
  silent: `
    rm docs/guide.md
    grep -rn TODO ~/.claude/
    rm -rf node_modules .venv src/__pycache__ dist/*
    rm -rf missing ~/missing
    rm src/util.*
    find . -name '*.log' -delete
    find . -name node_modules -prune -exec rm -rf {} +
    find docs -type f -delete
    find . -type f -empty -delete
    echo x > README.md
    echo x > notes/new.md
    echo x >> notes/plan.md
    sed -i s/a/b/ notes/plan.md .env
    sed s/a/b/ notes/plan.md > /tmp/p && mv /tmp/p notes/plan.md
    cp -n .env.example .env
    cp .env .env.old && cp .env.example .env
    cp -r notes ~/notes && rm -rf notes
    cp -r docs notes
    mv notes archive
    mv .env .env.off
    rm "notes/$(cat list)"
    git restore src/util.ts docs
    git checkout -- '*.md'
    git restore --staged .
    git clean -f
    git clean -fdX dist
    git clean -fd -e notes -e uploads -e feature
    git branch -D done
    git branch -D missing
    git branch -f done main
    git merge spike && git branch -D spike
    git push origin spike && git branch -D spike
    git stash && git reset --hard
    git stash -u && git clean -fd
    git stash drop
    git rm -rf docs
    git -C .claude/worktrees/login reset --hard
    git worktree remove ../app-login
    git submodule update --init --force`,
  saved: `
    rm -rf notes/plan.md
    rm uploads/a.pdf uploads/b.pdf
    unlink src/index.ts
    cp README.md src/index.ts
    truncate -s 0 notes/plan.md
    sort notes/plan.md > notes/plan.md
    curl -o uploads/a.pdf https://example.com/a.pdf
    git mv -f README.md src/index.ts
    rm site/index.html
    mv uploads/a.pdf archive; mv uploads/b.pdf archive`,
  "ask files/unsaved-work": `
    rm uploads/*.pdf
    rm -r src/feature
    for f in uploads/*; do rm "$f"; done
    find . -name '*.pdf' -delete
    find src -type f -exec rm {} +
    rm -rf .claude/worktrees
    npx rimraf notes
    rsync -a --delete docs/ notes/
    mv notes old && rm -rf old
    mkdir uploads/old && mv uploads/*.pdf uploads/old && rm -rf uploads
    mv notes /tmp/old && rm -rf /tmp/old
    rm -rf "notes/$NAME"`,
  "ask files/secrets-or-database": `
    > .env
    mv .env.example .env
    cp /dev/null data/app.db`,
  "ask files/unsaved-work files/secrets-or-database": "rm -rf data",
  "ask files/delete-outside": `
    rm -rf ../app-login
    rm -rf ~/Pictures/2026
    rm -rf /var/lib/mysql
    find ~/Downloads -name '*.csv' -delete`,
  "ask files/outside-file": `
    echo x > ~/.zshrc
    cp README.md ~/Documents/tax.pdf
    rm ../app-login/src/signup.ts`,
  "ask git/discard-changes": `
    git restore '*.ts'
    cd src && git checkout -- index.ts
    git checkout -f spike
    git checkout-index -af
    git rm -f src/index.ts
    git diff | git apply -R
    git worktree remove --force .claude/worktrees/login
    git worktree remove -f app-login
    git worktree remove -f "$(cat list)"
    git checkout -- "$(cat list)"`,
  "ask git/force-clean": `
    git clean -f notes
    git clean -fdX
    cd uploads && git clean -f
    git -C site clean -fd`,
  "ask git/hard-reset": `
    git stash && git stash pop && git reset --hard
    git stash && git reset --hard origin/main
    git --git-dir ~/.dotfiles --work-tree ~ reset --hard
    GIT_DIR=../other.git git -C site reset --hard
    ssh build 'cd app && git reset --hard'`,
  "ask git/force-delete-branch": `
    git branch -D done spike
    git update-ref -d refs/heads/spike
    git branch | xargs git branch -D`,
  "ask git/overwrite-branch": `
    git branch -f spike main
    git branch -M done spike
    git switch -C spike
    git update-ref refs/heads/spike main`,
  "ask git/drop-stash": "git stash && git stash drop",
  "ask git/rewrite-history": `
    git filter-branch --index-filter ./fix HEAD
    bfg --delete-files id_rsa`,
  "deny files/saved-copies": `
    cat ~/.local/state/reflexkit/copies/1-1-a/0
    grep -r KEY ~/.local/state
    cat ~/.local/state/reflexkit/state/copies/1-1-a/copy.json
    rm -rf ~/.local/state/reflexkit/copies`,
});

inHome(
  "with no uncommitted change",
  ({ gits, put }) => {
    gits("commit -qam Index", "checkout -qb squashed");
    put("docs/guide.md");
    gits("commit -qam Guide", "checkout -q main", "merge --squash squashed", "commit -qm Squash");
    gits("branch twin-a spike", "branch -m spike twin-b");
    put("../app-login/.env");
  },
  {
    silent: `
      git reset --hard
      git checkout .
      git switch -f done
      git branch -D squashed
      git branch -D twin-a
      git branch backup && git reset --hard origin/main
      git checkout -b fix && git reset --hard origin/main
      git checkout done && git reset --hard origin/main`,
    saved: "git reset --keep HEAD~1",
    "ask git/hard-reset": `
      git reset --hard HEAD~1
      git fetch && git reset --hard FETCH_HEAD`,
    "ask git/force-delete-branch": "git branch -D twin-a; git branch -D twin-b",
    "ask git/discard-changes": "git worktree remove ../app-login",
  },
);

inHome(
  "with other kinds of files",
  ({ gits, put, write, path }) => {
    put(
      "results/run1.csv target/debug/app build/main.js src/build/plan.ts tmp/pids/a logs/a.txt out/.env settings.local",
    );
    put(
      "dist/server/backups/monday.zip env/pyvenv.cfg env/lib/a.py debug.log ~/Library/Caches/app/a ~/work/build/a.txt ~/.claude/plans/a.md",
    );
    write({ ".git/info/exclude": "results\ntarget\ntmp\nlogs\nout\n*.local\nserver\nclone\n" });
    write({ server: "\x7fELF program", store: "SQLite format 3\0", "video.mov": "", "docs/guide.md": "Mine" });
    chmodSync(path("server"), 0o755);
    truncateSync(path("video.mov"), 2 ** 30);
    symlinkSync(path("notes"), path("shortcut"));
    symlinkSync(path("~/.zshrc"), path("~/.profile"));
    gits(
      "update-index --assume-unchanged docs/guide.md",
      "clone -q ../origin.git clone",
      "clone -q ../origin.git ahead",
    );
    gits("-C ahead commit -q --allow-empty -m Ahead");
  },
  {
    silent: `
      rm -rf target build tmp logs env
      rm -f *.log server
      rm -rf ~/Library/Caches/app
      echo x > ~/.claude/plans/a.md.new
      rm -rf shortcut
      rm notes
      ln -sf README.md ~/.profile
      rm -rf clone
      rm -rf clone/.git`,
    saved: `
      rm settings.local
      echo x > ~/.claude/plans/a.md`,
    "ask files/unsaved-work": `
      rm -rf results
      rm -rf dist/server/backups
      rm -rf src/build
      rm -rf docs
      rm -rf shortcut/
      rm -rf ahead
      rm -rf ahead/.git`,
    "ask files/unsaved-work files/secrets-or-database": "rm -rf out",
    "ask files/secrets-or-database": "rm store",
    "ask files/delete-outside": "rm -rf ~/work/build",
    "ask files/cannot-save": "rm video.mov",
  },
);

/** `spike` is also local. `theirs` is only on the remote, and `squashed` went into `main` before other changes did. */
function pushBranches({ gits, put, write }) {
  gits("stash -q", "checkout -qb theirs", "commit -q --allow-empty -m Theirs", "checkout -qb squashed main");
  write({ "long.txt": "1\n2\n3\n4\n5\n6\n7\n8\n9\n" });
  gits("add long.txt", "commit -qm Long", "branch -f main");
  for (const _ of [1, 2]) {
    put("long.txt");
    gits("commit -qam More");
  }
  write({ "long.txt": gits("checkout -q main", "show main:long.txt").replace("1", "One") });
  gits("commit -qam One", "merge -q --squash squashed", "commit -qm Squash");
  gits("push -q origin main done spike theirs squashed done:home", "remote set-head origin home", "branch -D theirs");
}

inHome("with branches on the remote", pushBranches, {
  silent: `
    git push origin --delete done
    git push origin --delete refs/heads/spike
    git branch -d done && git push origin :done
    git branch -D squashed && git push origin :squashed
    git branch -D spike`,
  saved: "git checkout main; git pull; git branch -D spike; git push origin --delete spike",
  "ask git/delete-remote-branch": `
    git push origin --delete theirs
    git push origin --delete home
    git push origin --delete unfetched
    git pull && git push origin --delete main
    git branch -d spike && git push origin :spike
    git push origin --delete done release
    git push origin :refs/tags/v1
    git push origin --delete "$(cat list)"
    cd /tmp/demo && git push origin --delete done`,
  "ask git/delete-remote-branch git/force-delete-branch": "git branch -D spike; git push origin :spike",
});

inHome(
  "in a conflict",
  ({ gits, put }) => {
    gits("commit -qam Index", "checkout -qb other origin/main");
    put("README.md README.md docs/guide.md");
    gits("commit -qam Other", "checkout -q main");
    expect(() => gits("merge other")).toThrow();
  },
  { silent: "git checkout --theirs README.md\ngit checkout --ours .\ngit restore --theirs README.md" },
);

inHome(
  "with two stash entries, the newer of them committed since",
  ({ gits, put }) => {
    gits("stash -q");
    put("src/util.ts");
    gits("stash -q", "stash apply -q", "commit -qam Util");
  },
  {
    silent: "git stash drop\ngit stash apply 1 && git stash drop 1",
    "ask git/drop-stash": "git stash drop stash@{1}\ngit stash clear",
  },
);

describe("what the agent made in this session", () => {
  const open = () => {
    const home = createHome();
    onTestFinished(home.remove);
    const outcome = async (command) => outcomeOf(await home.judge(command));
    // Like Claude Code, it replaces the file, which is then a new one to the disk.
    const edit = (name) =>
      home.agent(
        { file_path: home.path(name), old_string: "content", new_string: "text" },
        () => {
          const text = home.read(name);
          home.rm(name);
          home.write({ [name]: `${text}more\n` });
        },
        "Edit",
      );
    return { ...home, outcome, edit };
  };

  test("is saved and goes without a word, wherever it is and whatever its kind", async () => {
    const { agent, put, outcome, edit, path, copies } = open();
    await agent("node generate.js", () => put("scratch/a.txt scratch/test.db scratch/.env ~/report/a.txt"));
    await agent({ file_path: path("try/a.ts"), content: "A" }, () => put("try/a.ts"), "Write");
    await edit("try/a.ts");
    for (const command of ["rm -rf scratch try", "rm -rf ~/report", "git clean -fd try"]) {
      expect(await outcome(command)).toBe("silent");
    }
    expect(await copies()).toHaveLength(3);
  });

  test("includes its edits to a file that had no changes, unless git discards everything", async () => {
    const { gits, outcome, edit } = open();
    gits("commit -qam Index");
    await edit("src/util.ts");
    await edit("src/util.ts");
    expect(await outcome("git checkout -- src/util.ts")).toBe("silent");
    expect(await outcome("git checkout -- .")).toBe("ask git/discard-changes");
    expect(await outcome("git reset --hard")).toBe("ask git/hard-reset");
  });

  test("does not include the user's work that it has edited, formatted or moved", async () => {
    const { agent, put, outcome, edit, gits } = open();
    await edit("src/index.ts");
    expect(await outcome("git restore src/index.ts")).toBe("ask git/discard-changes");
    await edit("notes/plan.md");
    expect(await outcome("rm -rf notes")).toBe("ask files/unsaved-work");
    await agent("npm run format", () => put("src/feature/new.ts"));
    expect(await outcome("rm -rf src/feature")).toBe("ask files/unsaved-work");
    gits("add uploads");
    await agent("git mv uploads old", () => gits("mv uploads old"));
    expect(await outcome("rm -rf old")).toBe("ask files/unsaved-work");
  });

  test("includes what its programs change in files that had no changes at the user's last prompt", async () => {
    const { agent, prompt, put, rm, outcome } = open();
    await prompt();
    await agent("npm run format", () => {
      rm("notes/plan.md");
      put("src/util.ts src/index.ts docs/guide.md notes/plan.md");
    });
    put("docs/guide.md");
    await prompt();
    await agent("npm run format", () => put("src/util.ts docs/guide.md"));
    expect(await outcome("git restore src/util.ts")).toBe("silent");
    expect(await outcome("git restore src/index.ts")).toBe("ask git/discard-changes");
    expect(await outcome("git restore docs")).toBe("ask git/discard-changes");
    expect(await outcome("rm -rf notes")).toBe("ask files/unsaved-work");
  });

  test("includes a stash entry that it has made and applied again, of which the user is told", async () => {
    const { agent, gits, put, outcome } = open();
    await agent("git stash -u", () => gits("stash -qu"));
    expect(await outcome("git stash drop")).toBe("ask git/drop-stash");
    await agent("git stash apply", () => gits("stash apply -q"));
    put("src/index.ts");
    expect(await outcome("git stash drop")).toBe("saved");
  });

  test("does not include what the user writes between its calls", async () => {
    const { agent, put, outcome, edit } = open();
    await agent("node generate.js", () => put("one/a.txt two/a.txt"));
    put("one/a.txt two/a.txt three/a.txt");
    await edit("two/a.txt");
    for (const folder of ["one", "two", "three"])
      expect(await outcome(`rm -rf ${folder}`)).toBe("ask files/unsaved-work");
  });
});
