import { expect, test } from "vitest";
import { isSecretsFile, secretsFileAt } from "../src/index.ts";

const paths = (list: string) => list.trim().split(/\s+/);

test.each([
  ...paths(String.raw`
    .env .env.local .env.production.local packages/api/.env .ENV C:\app\.Env.Local prod.env .envrc .env.bak .env~ .env-prod
    .env.test .dev.vars examples/.env templates/.env.local .env.example.local .env.json
    id_rsa /home/dev/.ssh/id_ed25519 .ssh/work ~/.ssh/id_rsa.old deploy_rsa server.key tls/privkey.pem key.pem ca.key ca-key.pem
    AuthKey_A1.p8 app.p12 app.PFX release.jks putty.ppk private.asc .gnupg/private-keys-v1.d/a
    .npmrc .pypirc .netrc _netrc .pgpass .git-credentials .htpasswd .aws/credentials C:\Users\dev\.aws\credentials
    .kube/config .kube//config .docker/config.json .config/gh/hosts.yml .codex/auth.json .claude/.credentials.json
    credentials.json secrets.yaml config/secrets.prod.yml .streamlit/secrets.toml db-secret.yaml secrets/db_password
    service-account.json serviceAccountKey.json client_secret_1.json application_default_credentials.json
    terraform.tfstate terraform.tfstate.backup prod.tfvars config/master.key wp-config.php .zsh_history /proc/self/environ`),
  "my project/ключи/.env",
])("%s is a secrets file", (path) => {
  expect(isSecretsFile(path)).toBe(true);
});

test.each([
  ...paths(String.raw`
    .env.example .env.sample .env.template .env.dist .env.local.example .ENV.EXAMPLE example.env api\.env.example
    id_rsa.pub .ssh/id_ed25519.pub .ssh/config .ssh/known_hosts public.pem public_key.pem jwt.pub.pem cert.pem fullchain.pem server.crt
    env.ts src/env.d.ts .env.d.ts .env/lib/site.py .environment environment.yml .envoy.yaml
    src/secrets.ts credentials.py src/secrets/index.ts docs/secrets.md secrets.example.yaml terraform.tfvars.example
    keyboard.json package.json tokenizer.json config.json src/auth.json Dockerfile id_rsa_parser.cpp`),
  "",
])("%s is not a secrets file", (path) => {
  expect(isSecretsFile(path)).toBe(false);
});

test.each([
  ["terraform.tfstate", "agent"],
  ["downloads/credentials.csv", "agent"],
  ["kubeconfig", "agent"],
  ["/home/dev/.m2/settings.xml", "agent"],
  ["C:\\Users\\dev\\.npmrc", "agent"],
  ["~/.config/pypoetry/auth.toml", "agent"],
  ["/home/dev/app/.npmrc", "reviewer"],
  [".env.example.local", "reviewer"],
  ["prod.tfvars", "reviewer"],
  ["k8s/db-secret.yaml", "reviewer"],
])("%s is closed to the %s, with a reason", (path, closedTo) => {
  expect(secretsFileAt(path)).toMatchObject({ closedTo, reason: expect.stringMatching(/\.$/) });
});
