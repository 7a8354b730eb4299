export { maskSecrets } from "@reflexkit/secrets";
