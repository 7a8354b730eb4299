/** The end of an id that names a shell command inside a skill's text, and no tool call. */
export const SKILL_COMMAND_ID = /(?::inner)?:preamble-\d+$/;

/** The tool call behind an id. For a skill's shell command, that is the call which invoked the skill. */
export const callOf = (id: string): string => id.replace(SKILL_COMMAND_ID, "");
