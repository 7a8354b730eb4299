const template =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.(?!local$)\w+)?$|^(?:example|sample|template)[._-]/;
const sourceOrProse = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|c|cpp|h|cs|md|mdx|html)$/;
const backup = /(?:\.(?:bak|backup|old|orig|save|swp|tmp|copy|\d+)|~| copy)+$/;
const publicKey =
  /\.pub$|(?:^|[._-])(?:public|pub|pubkey|publickey|cert|certs|cacert|certificate|ca|chain|fullchain|csr)(?:[._-]key|[._-]bundle)?\.(?:pem|key|asc|der)$/;

const secretNames = [
  /^\.env(?:rc)?(?:$|[._-])|\.env$|\.env\.(?:local|prod|production)$|^\.(?:dev\.vars|flaskenv)/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)|_(?:rsa|ecdsa|ed25519)$|^ssh_host_\w+_key$|^secring\.|(?:private|secret).*\.(?:asc|gpg|der)$/,
  /\.(?:pem|key|p8|p12|pfx|pkcs12|ppk|jks|keystore|keytab|kdbx|ovpn|tfstate|tfvars|tfvars\.json|kubeconfig|secrets?|token)$/,
  /^[._]netrc$|^\.(?:npmrc|pypirc|pgpass|my\.cnf|mylogin\.cnf|htpasswd|git-credentials|dockercfg|s3cfg|boto|terraformrc|authinfo|vault[_-](?:token|pass\w*)(?:\.txt)?|\w+_history)$/,
  /^(?:.*[._-])?(?:secrets?|credentials?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|xml|txt|csv|properties|conf|cfg)$|^\.?(?:credentials|secrets|kubeconfig)$/,
  /^(?:client_secret|service[_-]?account|.*-firebase-adminsdk-).*\.json$|_accesskeys\.csv$|^(?:wp-config\.php|local\.settings\.json|token\.json|pgpass\.conf)$/,
];

const secretPaths =
  /(?:^|\/)(?:\.ssh\/(?!(?:config|known_hosts|authorized_keys)$)|\.gnupg\/|\.?secrets\/[^/.]+(?:\.txt)?$|\.aws\/(?:sso|cli)\/cache\/|\.azure\/.*token|gcloud\/.*(?:credentials|tokens)|(?:\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml|(?:\.codex|\.?composer)\/auth\.json|\.m2\/settings\.xml|\.gradle\/gradle\.properties|rclone\.conf|etc\/g?shadow|proc\/\w+\/environ)$)/;

/** Whether the path names a file whose purpose is to hold secrets. Templates and public keys do not. */
export function isSecretsFile(path: string): boolean {
  const normal = path.toLowerCase().replace(/[\\/]+(?:\.[\\/]+)*/g, "/");
  const name = normal
    .slice(normal.lastIndexOf("/") + 1)
    .slice(-255)
    .replace(backup, "");
  if (
    template.test(name) ||
    sourceOrProse.test(name) ||
    (publicKey.test(name) && !/priv|secret|ca\.key$|cert\.key$|cert[._-]key|ca[._-]key/.test(name))
  )
    return false;
  return secretNames.some((pattern) => pattern.test(name)) || secretPaths.test(normal);
}
