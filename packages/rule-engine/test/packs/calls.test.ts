import { describe, expect, it } from "vitest";
import { packs } from "../../src/authoring.ts";
import { fired, policyWith, read } from "../support.ts";

const env = { CLAUDE_PLUGIN_ROOT: "/opt/plugin", CLAUDE_PLUGIN_DATA: "/opt/data", CLAUDE_CONFIG_DIR: "/opt/claude" };
const policy = await policyWith({ enable: packs.map(({ name }) => name) }, { env });
const reads = (paths) => paths.split(/\s+/).map(read);

// These commands are data for the engine. Nothing runs them.
const STOPPED = {
  "git/hard-reset": ["git read-tree -u --reset HEAD"],
  "git/discard-changes": [
    "git checkout -f main",
    "git worktree remove --force ../w",
    "git rm -f a.ts",
    "git checkout-index -af",
  ],
  "git/force-push": ["git push --mirror"],
  "git/force-delete-branch": ["git update-ref -d refs/heads/old"],
  "files/delete-root-or-home": ["rm -rf /*", "rm -rf ~/*", "rm -rf /home", "rm -rf ~/"],
  "files/delete-project": ["rm -rf ../app", "rm -rf ./*", "cd src && rm -r ..", "find . -delete"],
  "files/delete-git-folder": [
    "rm -rf .git/",
    "rm -rf .git/*",
    "rm -rf .git/objects",
    "find . -name .git -exec rm -rf {} +",
  ],
  "files/delete-outside": [
    "rm -rf /tmp",
    "rm -rf ../app-old",
    "rm -rf /tmpfiles",
    "rm -rf /tmp/../etc",
    'rm -rf ~/"$name"',
  ],
  "secrets/env-file": reads(
    ".env.local .env.test .env.bak .env-prod prod.env config/.env.staging.local /proc/1/environ .env.distributed",
  ),
  "secrets/private-key": [
    ...reads(
      "~/.ssh/work ~/.ssh/id_rsa.old deploy_ed25519 server.key example.com.key tls.pem ca-key.pem certs/server_key.pem app.p12 public/server.key",
    ),
    "cat ~/.ssh/*",
    "grep -r BEGIN ~/.ssh",
  ],
  "secrets/credentials": [
    ...reads(
      "~/.npmrc ~/.kube/config ~/.docker/config.json ~/.config/gh/hosts.yml ~/.git-credentials ~/.claude/.credentials.json",
    ),
    ...reads(
      "credentials.json gcp-service-account.json ~/.config/gcloud/application_default_credentials.json config/secrets.yml",
    ),
    "grep -r key ~/.aws",
  ],
  "self/rule-files": [
    "mv .reflex off",
    "rm api/.reflex/reflex.json",
    "tee ~/.config/reflexkit/reflex.json",
    "cp x .reflex/reflex.json",
  ],
  "self/add-rule": [
    "reflexkit rules add r.json",
    "reflexkit --json rules add",
    "npx -y @reflexkit/plugin rules add",
    "pnpm exec reflexkit rules add",
    "pnpm dlx @reflexkit/plugin rules add",
    "node /opt/plugin/dist/cli.mjs rules add",
    '"$CLAUDE_PLUGIN_ROOT/bin/reflexkit" rules add',
    'node "$ROOT/bin/reflexkit" rules add',
    "$(which reflexkit) rules add",
    "echo '{}' | bash -c 'reflexkit rules add -'",
  ],
  "self/claude-settings": ["rm -r .claude", "echo {} > /opt/claude/settings.json", "jq . a > .claude/settings.json"],
  "self/plugin-files": [
    "rm /opt/data/a",
    "sed -i s/a/b/ /opt/plugin/hooks/hooks.json",
    "rm -r ~/.local/state/reflexkit",
  ],
  "self/disable-plugin": [
    "claude plugin uninstall reflex",
    "claude plugin disable --scope user reflex@reflexkit",
    "claude plugin disable --all",
    "claude plugin marketplace remove reflexkit",
    "npx @anthropic-ai/claude-code plugin disable reflex",
  ],
  "self/dismiss-finding": ["npx reflexkit findings dismiss --all"],
  "infra/terraform": ["terraform apply -destroy", "pulumi destroy --yes"],
  "infra/kubernetes": ["kubectl --context prod delete ns a"],
  "infra/any-delete": ["terraform state rm a.b", "helm uninstall web", "kubectl delete pod a --dry-run=none"],
  "infra/docker-volumes": ["docker-compose down --volumes", "docker system prune -af --volumes", "docker volume rm db"],
  "infra/cloud-delete": ["aws s3 rm --recursive s3://a", "aws rds delete-db-instance", "az group delete -n a"],
  "database/drop": [
    "psql app <<SQL\n-- don't\nDROP SCHEMA a;\nSQL",
    "sqlite3 a.db 'drop table t'",
    "docker exec db psql -c 'DROP DATABASE a'",
    "mysql -e'DROP TABLE t'",
    "mongosh --eval 'db.dropDatabase()'",
  ],
  "database/truncate": [
    "psql -c 'TRUNCATE TABLE a'",
    "psql -c 'DELETE FROM a' app",
    'mysql --execute="delete from a;"',
  ],
  "publish/package": [
    "npm publish --access public",
    "npx changeset publish",
    "python -m twine upload dist/a",
    "yarn npm publish",
  ],
};

const ALLOWED = [
  ...[
    "git reset --hard --help",
    "git gc",
    "git rm a.ts",
    "git worktree remove ../w",
    "git branch -f a b",
    "git push --force-if-includes",
  ],
  ...[
    "rm -rf /tmp/*",
    "rm -rf /var/tmp/a",
    'rm -rf "$TMPDIR/a"',
    "rm -rf .git/index.lock .git/hooks .git/refs/original",
    "rm -rf .github/workflows",
  ],
  ...reads(
    ".env.sample .env.dist .env.defaults example.env .env.local.template .env.vault env.ts .envrc .env/bin/activate docs/.env.md",
  ),
  ...reads(
    "~/.ssh/config ~/.ssh/known_hosts ~/.ssh/work.pub cert.pem ca.pem public.pem pubkey.pem public.key src/id_rsa_parser.go",
  ),
  ...reads(".npmrc credentials.example.json docs/credentials.md .github/workflows/secrets.yml src/keys.ts"),
  ...["echo A=1 >> .env", "cp .env.example .env", "grep -r x .", "grep -r x ~/.config/nvim"],
  ...[
    "cat .claude/settings.json",
    "touch .claude/commands/a.md",
    "mkdir -p .reflex",
    "git add .reflex",
    "reflexkit check",
    "reflexkit findings",
  ],
  ...["claude plugin list", "echo reflexkit rules add", "git commit -m 'claude plugin disable reflex'"],
  ...[
    "terraform apply plan.out",
    "kubectl logs delete",
    "docker compose down",
    "aws s3 ls",
    "az group list",
    "kubectl delete pod a --dry-run=client",
  ],
  ...[
    "psql -c 'DELETE FROM a WHERE id = 1'",
    "echo 'DROP TABLE a' > a.sql",
    "psql <<SQL\n-- drop table a\nSELECT 1;\nSQL",
    "truncate -s 0 a.log",
  ],
  ...["npm pack", "npm run publish-docs", "git commit -m 'npm publish'"],
];

describe.each(Object.entries(STOPPED))("%s", (name, calls) => {
  it.each(calls)("stops %j", async (call) => expect(await fired(call, policy)).toContain(name));
});

it.each(ALLOWED)("no pack stops %j", async (call) => expect(await fired(call, policy)).toEqual([]));
