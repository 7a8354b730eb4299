export { claudeFolder, lastCallFile, ownDataFolder, pluginsFolder, sharedDataFolder } from "./folders.ts";
export { guardForAgents, lastAgentPrompt } from "./guard.ts";
