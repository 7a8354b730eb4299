// Generated from the table in @reflexkit/secrets. Change that, and run `pnpm --filter @reflexkit/secrets generate`.
import type { Conditions } from "../rules/rule.ts";

// biome-ignore format: generated
const harmless = {"pattern":"(?i).*\\.(?:example|sample|template|tmpl|tpl|dist|schema|defaults?|pub|age|enc|vault|mdx?|html|[cm]?[jt]sx?|py|go|rs|rb|java|[ch](?:pp)?|cs|kt|swift)"};

// biome-ignore format: generated
export const SECRETS_FILES = {
  "env-file": {
    unless: harmless,
    any: [
      {"path":["*.env",".env{.*,-*,_*,~,…}","*.env.{local,prod,production}",".envrc.local",".dev.vars{,.*}"],"unless":{"pattern":"(?i).*[/._-](?:example|sample|template|tmpl|tpl|dist|schema)s?(?:[._-][^/]*)?|.*\\.(?:gpg|php)|.*/\\.env/(?:bin|lib|lib64|include|scripts|pyvenv\\.cfg)(?:/.*)?"}},
      {"path":["/proc/*/environ"]},
    ],
  },
  "private-key": {
    unless: harmless,
    any: [
      {"path":["id_{rsa,dsa,ecdsa,ed25519}*","*_{rsa,dsa,ecdsa,ed25519}","ssh_host_*_key","*.ppk","~/.ssh/*","**/.ssh/*"],"unless":{"pattern":"(?i).*\\.(?:gpg|php)|.*/\\.ssh/(?:known_hosts.*|authorized_keys.*|config|config\\.d.*|allowed_signers)"}},
      {"path":["*.{p8,p12,pfx,pkcs12,jks,keystore,keytab,kdbx}","~/.gnupg/private-keys-v1.d/**","/etc/ssl/private/**","**/sops/age/keys.txt"]},
      {"path":["*.key","*{key,priv}*.pem"],"unless":{"pattern":"(?i)(?:.*/)?(?:[^/]*[._-])?pub[^/]*"}},
      {"path":["*.pem"],"unless":{"pattern":"(?i).*(?:cert|crt|csr|chain|bundle|pub|dhparam|root|[^a-z]ca[^a-z/])[^/]*|/(?:etc/ssl/certs|usr/share)/.*"}},
    ],
  },
  "credentials": {
    unless: harmless,
    any: [
      {"path":["~/.{aws/credentials,kube/config}","~/.aws/{sso,cli}/cache/**","**/.aws/{sso,cli}/cache/**","**/.kube/config","**/.azure/{accessTokens.json,msal_token_cache.*}","**/gcloud/{legacy_credentials/**,*.db}","**/rclone/rclone.conf","{*service-account,*service_account,serviceAccount,client_secret,*-firebase-adminsdk-}*.json","*_accessKeys.csv",".{s3cfg,boto,terraformrc,vault-token}","**/{.{mc,aliyun}/config.json,.config/{hcloud/cli.toml,scw/config.yaml,openstack/clouds.yaml,linode-cli}}"],"unless":{"pattern":"(?i).*[/._-](?:example|sample|template|tmpl|tpl|dist|schema)s?(?:[._-][^/]*)?"}},
      {"path":["*.kubeconfig","kubeconfig{,.yaml,.yml}"],"unless":{"pattern":"(?i).*/kubeconfig/.*|.*/(?:pkg|internal|cmd)/(?:.*/)?kubeconfig"}},
      {"path":["~/.{npmrc,yarnrc.yml,my.cnf,pgpass,netrc,pypirc,git-credentials}","{.netrc,_netrc,.authinfo,.git-credentials,.pypirc,.pgpass,pgpass.conf,.mylogin.cnf,.dockercfg}","~/.{docker/config.json,m2/settings.xml,gradle/gradle.properties,cargo/credentials.toml}","**/.{docker/config.json,m2/settings.xml}","**/{.*,.config/*}/{credentials,access-token,{auth,credentials,token,tokens}.{json,toml,yml,yaml}}","**/{gh/hosts.yml,glab-cli/config.yml,.config/hub,helm/registry/config.json}","**/{composer,com.vercel.cli,share/opencode}/auth.json","**/{doctl/config.yaml,.fly/config.yml,.railway/config.json,.config/netlify/config.json,.config/stripe/config.toml}","**/{.wrangler/config/*.toml,.snowflake/connections.toml,.databrickscfg,kaggle.json,huggingface/*token{,s}}","**/{.dbt/profiles.yml,.config/argocd/config,ngrok/ngrok.yml,.circleci/cli.yml,configstore/firebase-tools.json}","~/.{sentryclirc,pg_service.conf,msmtprc,modal.toml,wakatime.cfg,bundle/config,jfrog/jfrog-cli.conf*}"]},
      {"path":["oauth_creds.json","**/github-copilot/{apps,hosts}.json"]},
      {"path":["*.{keychain,keychain-db}","**/share/keyrings/*.keyring","{Login Data,key4.db,cookies.sqlite}"]},
      {"path":["*credentials.{json,tfrc.json,csv}","{.,}secrets.{json,yaml,yml,toml}",".vault{_,-}pass{,word}{,.txt}"],"unless":{"pattern":"(?i).*[/._-](?:example|sample|template|tmpl|tpl|dist|schema)s?(?:[._-][^/]*)?|.*/(?:\\.github/workflows|locales|i18n)/.*"}},
      {"path":["*.tfstate{,.backup,.*.backup}"]},
      {"path":[".htpasswd","/etc/{shadow,gshadow}"]},
    ],
  },
} satisfies Record<string, Conditions>;
