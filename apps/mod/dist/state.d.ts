export type MainPlugin = { root: string; provenance: string };
declare module "claude-code" {
  interface PluginState {
    "reflex-mod": { mainPlugin: MainPlugin | null };
  }
}
