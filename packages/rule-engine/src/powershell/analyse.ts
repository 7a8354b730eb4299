import type { Interpreter } from "../programs/shell.ts";

/** A plain command reads the same as in Bash. */
export const runPowerShell: Interpreter = (text, shell, stdin) => shell.session.bash(text, shell, stdin);
