export { isSecretsFile } from "@reflexkit/secrets";
