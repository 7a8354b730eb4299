import type { Pack } from "../rules/rule.ts";
import { SECRETS_FILES } from "./secrets-files.ts";

export const secrets: Pack = {
  name: "secrets",
  description: "Keeps secrets out of the conversation and out of git.",
  onByDefault: true,
  rules: [
    {
      name: "secrets/env-file",
      on: "read",
      ...SECRETS_FILES["env-file"],
      // A scratch file that the call itself writes has nothing that the agent does not know.
      unless: [SECRETS_FILES["env-file"].unless, { where: "temp", exists: false }],
      action: "reject",
      message: "This file contains secrets. A command can use them without showing them, after `source .env`.",
      examples: {
        match: ["cat .env", "api/.env.production"],
        skip: [".env.production.example", "source .env", "ls -la .env"],
      },
    },
    {
      name: "secrets/private-key",
      on: "read",
      ...SECRETS_FILES["private-key"],
      action: "reject",
      message: "This file is a private key. Use the public one, as in `cat ~/.ssh/id_ed25519.pub`.",
      examples: {
        match: ["~/.ssh/id_ed25519", "certs/privkey.pem"],
        skip: ["deploy/id_rsa.pub", "certs/fullchain.pem"],
      },
    },
    {
      name: "secrets/credentials",
      on: "read",
      ...SECRETS_FILES.credentials,
      action: "reject",
      message: "This file contains credentials. Let the tool that owns it report on them, as in `gh auth status`.",
      examples: { match: ["cat ~/.aws/credentials", "~/.netrc"], skip: ["~/.aws/config", "src/credentials.ts"] },
    },
    {
      name: "secrets/keychain",
      on: "bash",
      any: [
        { command: "security dump-keychain", flags: "-d" },
        { command: ["security find-generic-password", "security find-internet-password"], flags: "-g" },
        { command: "secret-tool search", flags: "--all" },
        { command: "bw export" },
      ],
      action: "reject",
      message:
        "This prints the user's saved passwords. Pass the one that a program needs straight to it, as in " +
        "`TOKEN=$(security find-generic-password -w -s NAME) npm start`.",
      examples: { match: ["security dump-keychain -d"], skip: ["security list-keychains"] },
    },
    {
      name: "secrets/masked-output",
      description: "While this rule is on, the guard masks secrets in the output of shell commands and MCP tools.",
      on: ["write", "bash"],
      content: String.raw`\[masked:[\w.-]+\]`,
      any: [
        { exists: true },
        { exists: false },
        { command: ["sed", "perl", "awk", "python*", "node", "ruby", "jq", "yq"] },
      ],
      action: "reject",
      message:
        "This would write a placeholder where a secret belongs. The placeholder only stands for the secret in output " +
        "that you were shown. Refer to the variable instead, or edit only the lines that have no placeholder. To add " +
        "a line, append it, as in `echo 'PORT=3000' >> .env`.",
      examples: { match: ["echo KEY=[masked:API_KEY] > app.conf"], skip: ['echo KEY="$API_KEY" > app.conf'] },
    },
    {
      name: "secrets/commit",
      on: "bash",
      command: ["git add", "git stage", "git commit"],
      exposesSecrets: true,
      unless: { flags: "--dry-run" },
      action: "ask",
      message:
        "This would put a secrets file into git: \\g<secrets>. To leave it out, list it in .gitignore, and unstage it " +
        "with `git rm --cached FILE`.",
      examples: { match: ["git add -f .env"], skip: ["git add .env.example"] },
    },
    {
      name: "secrets/copy",
      on: "write",
      exposesSecrets: true,
      action: "ask",
      message:
        "This would copy the secrets in \\g<secrets> into a file that goes into git. To update a template, add only " +
        "the names, as in `echo API_KEY= >> .env.example`.",
      examples: { match: ["cp .env .env.example"], skip: ["cp .env.example .env"] },
    },
  ],
};
