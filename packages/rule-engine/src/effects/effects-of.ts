export { effectsOf } from "../tools/effects-of.ts";
