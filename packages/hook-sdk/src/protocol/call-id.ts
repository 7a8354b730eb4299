const inlineCommand = /(?::inner)?:preamble-\d+$/;

/** Whether this id names a shell command inside a skill's text, and no tool call. */
export const isSkillCommand = (id: string): boolean => inlineCommand.test(id);

/** The tool call behind an id. For a skill's shell command, that is the call which invoked the skill. */
export const callOf = (id: string): string => id.replace(inlineCommand, "");
