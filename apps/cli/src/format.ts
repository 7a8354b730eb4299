import { count, type LoggedDecision, oneLine, shortPath } from "@reflexkit/guard";
import type { Project } from "@reflexkit/project";
import type { Finding } from "@reflexkit/review-gate";
import { consequenceOf, type Problem, type RuleSource } from "@reflexkit/rule-engine";
import { bold, type Cell, dim, type Line, type Style, styled } from "./output.ts";

const WORDS_BY_STYLE: [Style, string[]][] = [
  ["red", ["reject", "blocked", "FAIL", "open", "fail"]],
  ["green", ["passed", "PASS", "answered", "ok"]],
  ["cyan", ["proceed", "advised"]],
];

/** An action, outcome or verdict, in its colour. */
export const word = (text: string): Cell =>
  styled(WORDS_BY_STYLE.find(([, words]) => words.includes(text))?.[0] ?? "yellow", text);

/** Swedish is the locale that writes local time as ISO 8601 does. */
export const time = (at: number | string): string => new Date(at).toLocaleString("sv").slice(0, 16);

export const sourceOf = (source: RuleSource, { policy }: Project): string =>
  source.scope === "built-in" ? "built-in" : `${shortPath(source.file, policy.workspace)}:${source.line}`;

export function rulesInForce({ policy: { rules, sources, workspace } }: Project): string {
  const counts = [
    `${rules.filter(({ source }) => source.scope === "built-in").length} built in`,
    ...sources.map(({ file }) => {
      const own = rules.filter(({ source }) => source.scope !== "built-in" && source.file === file);
      return `${own.length} from ${shortPath(file, workspace)}`;
    }),
  ];
  return `${count(rules.length, "rule")} in force: ${counts.join(", ")}`;
}

export const decisionRow = ({ at, outcome, call, rules }: LoggedDecision, { policy }: Project): Cell[] => [
  dim(time(at)),
  word(outcome),
  rules[0] ?? "past a limit",
  oneLine(shortPath(call, policy.workspace), 56),
];

export const findingLines = (findings: Finding[]): Line[] =>
  findings.flatMap(({ id, status, file, line, problem, fix, severity, answer }) => [
    ["  ", bold(id), "  ", word(status), `  ${file}${line ? `:${line}` : ""}`, dim(`  ${severity}`)],
    `    ${oneLine(problem, 1000)}`,
    ...(fix ? [["    ", dim("Fix: "), oneLine(fix, 1000)]] : []),
    ...(answer ? [["    ", dim("Claude's answer: "), oneLine(answer, 1000)]] : []),
  ]);

export const problemLines = (problems: readonly Problem[], { policy }: Project): Line[] =>
  problems.flatMap((problem) => {
    const { file, line, column, cause, remedy, rule } = problem;
    return [
      [bold(`${shortPath(file, policy.workspace)}:${line}:${column}`), rule ? `  rule ${rule}` : ""],
      ["  ", styled("red", cause), ` ${remedy}`, dim(` ${consequenceOf(problem)}`.trimEnd())],
    ];
  });

/** For the commands whose answer a broken file would change. */
export const settingsWarning = ({ problems }: Project): Line[] =>
  problems.length > 0
    ? ["", styled("yellow", "The settings have problems, so a rule may be off. Run `reflexkit check`.")]
    : [];
