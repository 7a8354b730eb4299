import { guardForAgents } from "@reflexkit/project/agents";

// The program for the agents other than Claude Code. It has no review and no reflection.
export default guardForAgents(import.meta.dirname);
