/** Something wrong in a settings file, as data. */
export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly cause: string;
  readonly remedy: string;
  /** The right spelling nearest to a wrong key or value. */
  readonly suggestion?: string;
  readonly rule?: string;
  readonly section?: string;
  /** What is not in force because of it. With `changes`, the last good version of the file still is. */
  readonly off: "file" | "changes" | "rule" | "section" | "nothing";
  /** Whether what is off may be a `read` rule or a choice to turn review off. Nothing should be sent out until it is repaired. */
  readonly mayHideOptOut: boolean;
}

export function fileProblem(file: string, cause: string, remedy: string): Problem {
  return { file, line: 1, column: 1, cause, remedy, off: "file", mayHideOptOut: true };
}

/** One line for people: `file:line:column: cause remedy`, and what is off. */
export function formatProblem(problem: Problem): string {
  const { file, line, column, cause, remedy } = problem;
  return `${file}:${line}:${column}: ${cause} ${remedy} ${consequenceOf(problem)}`.trimEnd();
}

/** A sentence on what is in force until the problem is repaired. It is empty when nothing is off. */
export function consequenceOf({ rule, section, off }: Problem): string {
  if (off === "nothing") return "";
  if (off === "changes") return "Until then, the last good version of this file stays in force.";
  const what = { file: "This file", rule: rule ? `Rule ${quote(rule)}` : "This rule", section: quote(section) }[off];
  return `${what} is off until then.`;
}

/** A user's value as JSON, cut to fit in a sentence. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}
