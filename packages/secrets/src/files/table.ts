export interface SecretsFile {
  readonly name: string;
  /**
   * `agent`: neither the agent nor a reviewer may read it. `reviewer`: the agent may, because such a file is often
   * ordinary configuration that it has to edit, but the file is never sent to a reviewer.
   */
  readonly closedTo: "agent" | "reviewer";
  readonly kind: "env-file" | "private-key" | "credentials";
  readonly reason: string;
  /** Globs. One without a slash is a file's name in any folder, and `~` is a home folder. */
  readonly paths: readonly string[];
  /** Patterns for the whole of a path that is not secret after all. Letter case is ignored. */
  readonly unless?: readonly string[];
}

const TEMPLATES = "example|sample|template|tmpl|tpl|dist|schema";

/** By its last suffix: a template, a public key, an encrypted copy, or code or prose that is about a secret. */
export const HARMLESS = String.raw`.*\.(?:${TEMPLATES}|defaults?|pub|age|enc|vault|mdx?|html|[cm]?[jt]sx?|py|go|rs|rb|java|[ch](?:pp)?|cs|kt|swift)`;

// Keys do not use this: `example.env` is a template, but `example.com.key` is a key.
const namedTemplate = `.*[/._-](?:${TEMPLATES})s?(?:[._-][^/]*)?`;
const encryptedOrPhp = String.raw`.*\.(?:gpg|php)`;
const notSettings = String.raw`.*/(?:\.github/workflows|locales|i18n)/.*`;
const publicKey = "(?:.*/)?(?:[^/]*[._-])?pub[^/]*";
const certificate = `.*(?:cert|crt|csr|chain|bundle|pub|dhparam|root|[^a-z]ca[^a-z/])[^/]*|/(?:etc/ssl/certs|usr/share)/.*`;

/** The one definition of a secrets file. The first row that matches a path describes it. */
export const SECRETS_FILES: readonly SecretsFile[] = [
  {
    name: "env file",
    closedTo: "agent",
    kind: "env-file",
    reason: "It sets a program's passwords and keys.",
    paths: ["*.env", ".env{.*,-*,_*,~,…}", "*.env.{local,prod,production}", ".envrc.local", ".dev.vars{,.*}"],
    // A folder named `.env` is a Python environment.
    unless: [namedTemplate, encryptedOrPhp, String.raw`.*/\.env/(?:bin|lib|lib64|include|scripts|pyvenv\.cfg)(?:/.*)?`],
  },
  {
    name: "process environment",
    closedTo: "agent",
    kind: "env-file",
    reason: "It lists the variables of a running program.",
    paths: ["/proc/*/environ"],
  },
  {
    name: "SSH key",
    closedTo: "agent",
    kind: "private-key",
    reason: "It logs in to servers and signs commits.",
    paths: [
      "id_{rsa,dsa,ecdsa,ed25519}*",
      "*_{rsa,dsa,ecdsa,ed25519}",
      "ssh_host_*_key",
      "*.ppk",
      "~/.ssh/*",
      "**/.ssh/*",
    ],
    unless: [
      encryptedOrPhp,
      String.raw`.*/\.ssh/(?:known_hosts.*|authorized_keys.*|config|config\.d.*|allowed_signers)`,
    ],
  },
  {
    name: "key store",
    closedTo: "agent",
    kind: "private-key",
    reason: "It contains keys that sign or decrypt.",
    paths: [
      "*.{p8,p12,pfx,pkcs12,jks,keystore,keytab,kdbx}",
      "~/.gnupg/private-keys-v1.d/**",
      "/etc/ssl/private/**",
      "**/sops/age/keys.txt",
    ],
  },
  {
    name: "key file",
    closedTo: "agent",
    kind: "private-key",
    reason: "Its name says that it is a private key.",
    paths: ["*.key", "*{key,priv}*.pem"],
    unless: [publicKey],
  },
  {
    name: "PEM file",
    closedTo: "agent",
    kind: "private-key",
    reason: "It may be a private key, since its name does not say that it is a certificate.",
    paths: ["*.pem"],
    unless: [certificate],
  },
  {
    name: "cloud login",
    closedTo: "agent",
    kind: "credentials",
    reason: "It opens a cloud account or a cluster.",
    paths: [
      "~/.{aws/credentials,kube/config}",
      "~/.aws/{sso,cli}/cache/**",
      "**/.aws/{sso,cli}/cache/**",
      "**/.kube/config",
      "**/.azure/{accessTokens.json,msal_token_cache.*}",
      "**/gcloud/{legacy_credentials/**,*.db}",
      "**/rclone/rclone.conf",
      "{*service-account,*service_account,serviceAccount,client_secret,*-firebase-adminsdk-}*.json",
      "*_accessKeys.csv",
      ".{s3cfg,boto,terraformrc,vault-token}",
      "**/{.{mc,aliyun}/config.json,.config/{hcloud/cli.toml,scw/config.yaml,openstack/clouds.yaml,linode-cli}}",
    ],
    unless: [namedTemplate],
  },
  {
    name: "kubeconfig",
    closedTo: "agent",
    kind: "credentials",
    reason: "It opens a Kubernetes cluster.",
    paths: ["*.kubeconfig", "kubeconfig{,.yaml,.yml}"],
    // Programs that work with clusters have a source folder of this name.
    unless: [".*/kubeconfig/.*", ".*/(?:pkg|internal|cmd)/(?:.*/)?kubeconfig"],
  },
  {
    name: "tool login",
    closedTo: "agent",
    kind: "credentials",
    reason: "A tool keeps the user's login to a registry, a code host or a database in it.",
    paths: [
      "~/.{npmrc,yarnrc.yml,my.cnf,pgpass,netrc,pypirc,git-credentials}",
      "{.netrc,_netrc,.authinfo,.git-credentials,.pypirc,.pgpass,pgpass.conf,.mylogin.cnf,.dockercfg}",
      "~/.{docker/config.json,m2/settings.xml,gradle/gradle.properties,cargo/credentials.toml}",
      "**/.{docker/config.json,m2/settings.xml}",
      // Most tools follow this pattern, in a hidden folder of their own or under `.config`.
      "**/{.*,.config/*}/{credentials,access-token,{auth,credentials,token,tokens}.{json,toml,yml,yaml}}",
      "**/{gh/hosts.yml,glab-cli/config.yml,.config/hub,helm/registry/config.json}",
      "**/{composer,com.vercel.cli,share/opencode}/auth.json",
      "**/{doctl/config.yaml,.fly/config.yml,.railway/config.json,.config/netlify/config.json,.config/stripe/config.toml}",
      "**/{.wrangler/config/*.toml,.snowflake/connections.toml,.databrickscfg,kaggle.json,huggingface/*token{,s}}",
      "**/{.dbt/profiles.yml,.config/argocd/config,ngrok/ngrok.yml,.circleci/cli.yml,configstore/firebase-tools.json}",
      "~/.{sentryclirc,pg_service.conf,msmtprc,modal.toml,wakatime.cfg,bundle/config,jfrog/jfrog-cli.conf*}",
    ],
  },
  {
    name: "agent login",
    closedTo: "agent",
    kind: "credentials",
    reason: "It opens the user's account with a model's provider.",
    paths: ["oauth_creds.json", "**/github-copilot/{apps,hosts}.json"],
  },
  {
    name: "password store",
    closedTo: "agent",
    kind: "credentials",
    reason: "The system or a browser keeps the user's saved passwords and sessions in it.",
    paths: ["*.{keychain,keychain-db}", "**/share/keyrings/*.keyring", "{Login Data,key4.db,cookies.sqlite}"],
  },
  {
    name: "credentials file",
    closedTo: "agent",
    kind: "credentials",
    reason: "Its name says that it contains credentials.",
    paths: ["*credentials.{json,tfrc.json,csv}", "{.,}secrets.{json,yaml,yml,toml}", ".vault{_,-}pass{,word}{,.txt}"],
    unless: [namedTemplate, notSettings],
  },
  {
    name: "Terraform state",
    closedTo: "agent",
    kind: "credentials",
    reason: "It records the passwords and keys of every resource in plain text.",
    paths: ["*.tfstate{,.backup,.*.backup}"],
  },
  {
    name: "password hashes",
    closedTo: "agent",
    kind: "credentials",
    reason: "Passwords can be guessed from it offline.",
    paths: [".htpasswd", "/etc/{shadow,gshadow}"],
  },
  {
    name: "local configuration",
    closedTo: "reviewer",
    kind: "credentials",
    reason: "It mixes ordinary settings with passwords or tokens.",
    paths: [
      ".{envrc,flaskenv}{,.*,-*,_*}",
      "{.npmrc,.my.cnf,wp-config.php,local.settings.json,rclone.conf,*.ovpn,*.tfvars,*.tfvars.json}",
      "**/.gradle/gradle.properties",
    ],
    unless: [namedTemplate],
  },
  {
    name: "local copy of a template",
    closedTo: "reviewer",
    kind: "env-file",
    reason: "It may have been filled in.",
    paths: [".env.*.local"],
  },
  {
    name: "possible credentials",
    closedTo: "reviewer",
    kind: "credentials",
    reason: "Its name suggests secrets, but manifests and schemas have such names too.",
    paths: [
      "{,*.,*_,*-}{secret,credential}{,s}{,.*}.{json,yaml,yml,toml,ini,xml,txt,csv,properties,conf,cfg}",
      "{,.}{credentials,secrets,kubeconfig}",
      "{*.secret,*.secrets,*.token,token.json,service{,_,-}account*.json,.vault{_,-}{token,pass*}}",
      "**/{.azure/*token*,gcloud/*{credentials,tokens}*}",
    ],
    unless: [namedTemplate],
  },
  {
    name: "mounted secret",
    closedTo: "reviewer",
    kind: "credentials",
    reason: "Docker and Kubernetes keep one secret in each file of such a folder.",
    paths: ["**/{.,}secrets/*"],
    unless: [String.raw`.*/(?:[^/]*\.(?!txt$)[^/]*|license|readme|\w*file)`],
  },
  {
    name: "exported key",
    closedTo: "reviewer",
    kind: "private-key",
    reason: "It may be a private key that was exported or encrypted.",
    paths: ["*{private,secret}*.{asc,gpg,der}", "secring.*", "**/.gnupg/**"],
  },
  {
    name: "command history",
    closedTo: "reviewer",
    kind: "credentials",
    reason: "Commands are often typed with a password in them.",
    paths: [".*_history"],
  },
];
