import type { Command, Result } from "./command.ts";
import { bold, table } from "./output.ts";

const COMMON_OPTIONS = { json: { help: "Print JSON" }, help: { help: "Show this help" } };

export const overview = (commands: Command[]): Result => ({
  data: commands,
  lines: [
    "See what the reflex plugin did and why, and try a rule before it fires.",
    "",
    [bold("Usage"), "  reflexkit COMMAND [--json] [--help]"],
    "",
    ...table(commands.map(({ name, summary }) => [bold(name), summary])),
  ],
});

export function helpFor(command: Command): Result {
  const { name, summary, operand = "", examples = [], exits } = command;
  const options: Command["options"] = { ...command.options, ...COMMON_OPTIONS };
  return {
    data: command,
    lines: [
      `${summary}.`,
      "",
      [bold("Usage"), `  reflexkit ${name} [options] ${operand}`],
      "",
      ...table(Object.entries(options).map(([option, { value = "", help }]) => [`--${option} ${value}`, help])),
      ...(examples.length > 0 ? ["", bold("Examples"), ...examples.map((example) => `  reflexkit ${example}`)] : []),
      "",
      [bold("Exit code"), `  ${exits ? `1 ${exits}, ` : ""}2 on an error, otherwise 0.`],
    ],
  };
}
