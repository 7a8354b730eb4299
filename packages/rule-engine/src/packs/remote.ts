import type { Pack } from "../rules/rule.ts";

const help = { flags: "--help" };

export const remote: Pack = {
  name: "remote",
  description: "Asks before data on another machine or a hosted repository is deleted.",
  onByDefault: true,
  rules: [
    {
      name: "remote/delete-folder",
      on: "delete",
      recursive: true,
      change: "remove",
      any: [
        {
          remote: "host",
          unless: {
            pattern: String.raw`…/(?:var/)?tmp/.+|.*/(?:node_modules|dist|build|target|\.next|\.?venv|\.?cache|__pycache__)(?:/.*)?`,
          },
        },
        // A container is thrown away, but these are where its volumes usually are.
        { remote: "container", pattern: "…/(?:data|var/lib/(?:postgres|mysql|mongo|redis|clickhouse).*)(?:/.*)?" },
      ],
      action: "ask",
      message:
        "This deletes a folder on another machine, where no copy is kept. Look first, as in `ssh web ls /srv/app`.",
      examples: {
        match: ["ssh web 'rm -rf /srv/app'", "rsync -a --delete dist/ web:/srv"],
        skip: ["ssh web rm -r /tmp/release"],
      },
    },
    {
      name: "remote/delete-repository",
      on: "bash",
      any: [
        { command: ["{gh,glab,hf,huggingface-cli} repo delete", "hub delete"] },
        {
          command: ["{gh,glab} api", "curl"],
          flags: "-X={DELETE,delete}",
          args: ["{,/,**api.github.com/}repos/*/*", "{,/,**/api/v4/}projects/*"],
          unless: { pattern: ".*(?:repos/[^/ ]+|projects)/[^/ ]+/[^ ].*" },
        },
      ],
      unless: help,
      action: "ask",
      message: "This deletes a repository with its issues and releases. `gh repo archive` keeps them.",
      examples: { match: ["gh repo delete acme/app --yes"], skip: ["gh api -X DELETE repos/acme/app/labels/old"] },
    },
    {
      name: "remote/make-public",
      on: "bash",
      any: [
        { command: "gh repo edit --visibility=public" },
        { command: "gh api", flags: "{-f,-F}={private=false,visibility=public}" },
      ],
      unless: help,
      action: "ask",
      message: "This shows the repository and all its history to everyone. Check it first with `gh repo view`.",
      examples: { match: ["gh repo edit --visibility public"], skip: ["gh repo edit --description Tools"] },
    },
  ],
};
