import type { Command } from "../options.ts";
import type { Change } from "../selection/change.ts";
import type { Briefing } from "./prompt.ts";

const CHECK =
  /(?:test|spec|check|lint|build|compile|verify|analy[sz]e)s?\b|\b(?:tsc|jest|mypy|pyright|ruff|clippy|vet|make|tox|phpunit)\b/;
/** With these, the exit status is another command's, or comes too early. */
const HIDES_STATUS = /[;|]|(?<![&>])&(?![&>])/;
const ONLY_LOOKS = /^\s*(?:cat|ls|grep|rg|find|head|tail|sed|echo|printf|mkdir|git)\b[^&]*$/;
const MAX_COMMAND_CHARS = 300;

/** The commands that seem to test, lint or build, each with the outcome of its last run. */
export function checksAmong(commands: readonly Command[], changes: readonly Change[]): NonNullable<Briefing["checks"]> {
  const changedAt = changes.reduce((latest, { times }) => Math.max(latest, times?.[0]?.[0] ?? 0), 0);
  const checks = commands.filter(
    ({ command }) =>
      command.length <= MAX_COMMAND_CHARS &&
      !command.includes("\n") &&
      CHECK.test(command) &&
      !ONLY_LOOKS.test(command),
  );
  return [...new Map(checks.map((check) => [check.command, check])).values()].map(({ command, succeeded, at }) => ({
    command,
    outcome: succeeded === false ? "failed" : succeeded && !HIDES_STATUS.test(command) ? "passed" : "unknown",
    stale: at !== undefined && at < changedAt,
  }));
}
