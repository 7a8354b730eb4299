// What the guard can do only under Node. It is loaded for the few calls that need it.
export { maskedLine } from "./masked-line.ts";
