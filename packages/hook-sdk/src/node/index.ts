export { nodeFiles } from "./files.ts";
export { serve } from "./serve.ts";
