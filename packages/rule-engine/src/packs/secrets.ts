import type { Pack } from "../rules/rule.ts";

const TEMPLATES = "example|sample|template|tmpl|tpl|dist|schema";
/** By its last suffix: a template, an encrypted copy, or the code or prose that is about a secret. */
const harmless = {
  pattern: `(?i).*\\.(?:${TEMPLATES}|defaults?|pub|gpg|age|enc|vault|md|[cm]?[jt]sx?|py|go|rs|rb|java|php|[ch](?:pp)?|cs|kt|swift)`,
};
/** `example.env` is a template, but `example.com.key` is a key. */
const namedTemplate = { pattern: `(?i).*[/._-](?:${TEMPLATES})s?(?:[._-][^/]*)?` };

export const secrets: Pack = {
  name: "secrets",
  description: "Keeps the content of secrets files out of the conversation.",
  onByDefault: true,
  rules: [
    {
      name: "secrets/env-file",
      on: "read",
      path: [
        "*.env",
        ".env.*",
        ".env-*",
        ".env_*",
        ".env~",
        ".env…",
        "*.env.local",
        ".envrc.local",
        ".dev.vars",
        "/proc/*/environ",
      ],
      // A folder of this name is a Python environment.
      unless: [harmless, namedTemplate, { path: ["**/.env/{bin,lib,lib64,Lib,include,Scripts,pyvenv.cfg}"] }],
      action: "reject",
      message:
        "This file holds secrets. Read its template, as in `cat .env.example`, or ask the user which names it sets.",
      examples: {
        match: ["cat .env", "api/.env.production"],
        skip: [".env.production.example", "source .env", "ls -la .env"],
      },
    },
    {
      name: "secrets/private-key",
      on: "read",
      any: [
        {
          path: [
            "id_{rsa,dsa,ecdsa,ed25519}*",
            "*_{rsa,dsa,ecdsa,ed25519}",
            "*.{p8,p12,pfx,ppk,jks,keystore}",
            "ssh_host_*_key",
          ],
        },
        { path: ["~/.gnupg/private-keys-v1.d", "/etc/ssl/private"] },
        {
          path: ["~/.ssh/*", "**/.ssh/*"],
          unless: { path: ["known_hosts*", "authorized_keys*", "config", "config.d", "allowed_signers"] },
        },
        { path: ["*.key", "*key*.pem", "*priv*.pem"], unless: { pattern: "(?i).*pub[^/]*" } },
        {
          path: "*.pem",
          unless: {
            pattern:
              "(?i).*(?:cert|crt|csr|chain|bundle|pub|dhparam|root|(?<![a-z])ca(?![a-z]))[^/]*|/(?:etc/ssl/certs|usr/share)/.*",
          },
        },
      ],
      unless: harmless,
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
      path: [
        "~/.aws/{credentials,sso/cache,cli/cache}",
        "~/.{npmrc,yarnrc.yml,my.cnf,kube/config,terraformrc}",
        "**/.{aws/credentials,kube/config,docker/config.json,gem/credentials,codex/auth.json}",
        "**/.cargo/credentials{,.toml}",
        "**/.azure/{accessTokens.json,msal_token_cache.*}",
        "**/{gh/hosts.yml,rclone/rclone.conf,gcloud/legacy_credentials,gcloud/*.db}",
        ".{netrc,git-credentials,pypirc,pgpass,htpasswd,s3cfg,vault-token}",
        "_netrc",
        "*credentials{,.tfrc}.json",
        "{*service-account,*service_account,serviceAccount,client_secret}*.json",
        "secrets.{json,yaml,yml,toml}",
        "/etc/shadow",
      ],
      unless: [harmless, namedTemplate, { path: ["**/.github/workflows", "locales", "i18n"] }],
      action: "reject",
      message: "This file holds credentials. Let the tool that owns it report on them, as in `gh auth status`.",
      examples: { match: ["cat ~/.aws/credentials", "~/.netrc"], skip: ["~/.aws/config", "src/credentials.ts"] },
    },
  ],
};
