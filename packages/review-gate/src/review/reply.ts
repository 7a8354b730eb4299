import { type Finding, parseVerdict, type Severity, type Verdict } from "@reflexkit/verdict-parser";
import { maskSecrets } from "../privacy/mask.ts";
import { oneLine } from "../text.ts";

const MAX_FINDINGS = 20;
const MAX_FINDING_CHARS = 600;
const MAX_SUMMARY_CHARS = 1500;

export type { Severity };

const FINDING_SCHEMA = {
  type: "object",
  properties: {
    file: { type: "string" },
    line: { type: ["integer", "null"] },
    severity: { type: "string", enum: ["high", "medium", "low"] },
    problem: { type: "string" },
    fix: { type: "string" },
  },
  required: ["problem"],
};

/** The verdict is last, so that the model reaches it after its findings. */
export const REPLY_SCHEMA = {
  type: "object",
  properties: {
    findings: { type: "array", items: FINDING_SCHEMA },
    resolved: { type: "array", items: { type: "string" } },
    summary: { type: "string" },
    verdict: { type: "string", enum: ["PASS", "FAIL", "UNCERTAIN"] },
  },
  required: ["findings", "summary", "verdict"],
};

export interface ReportedFinding {
  /** The changed files that the finding is about. If it names none of them, it is about all. */
  paths: string[];
  /** The file that the reviewer named, if that is not a changed one. */
  file?: string;
  line?: number;
  problem: string;
  fix?: string;
  severity: Severity;
}

export interface Reading {
  verdict: Verdict;
  summary: string;
  /** A FAIL has at least one. With another verdict they are remarks. */
  findings: ReportedFinding[];
  resolved: string[];
}

/** Reads a reply about these files, which are given by their shown names. */
export function readReply(text: string, pathsByName: Map<string, string>): Reading {
  const { verdict, resolved = [], ...parsed } = parseVerdict(text);
  const tidy = (words: string, maxChars = MAX_FINDING_CHARS) => oneLine(maskSecrets(words), maxChars);
  const summary = tidy(parsed.summary ?? (text.trim() || "The reply was empty."), MAX_SUMMARY_CHARS);
  const unexplained = { problem: parsed.summary ?? "The reviewer failed this change and gave no reason." };
  const given: Finding[] = verdict === "FAIL" && parsed.findings.length === 0 ? [unexplained] : parsed.findings;
  const findings = given
    .map(({ file, line, problem, fix, severity = "high" }): ReportedFinding => {
      const named = pathsNamed(pathsByName, file, problem);
      return {
        paths: named.length > 0 ? named : [...pathsByName.values()],
        file: named.length === 0 && file ? tidy(file) : undefined,
        ...{ line, severity, problem: tidy(problem), fix: fix && tidy(fix) },
      };
    })
    // If there are too many, it is the low ones that are left out.
    .sort((a, b) => Number(a.severity === "low") - Number(b.severity === "low"))
    .slice(0, MAX_FINDINGS);
  return { verdict, summary, resolved, findings };
}

/** Reviewers shorten paths, make them absolute, keep the diff's prefix, or name the file only in their prose. */
function pathsNamed(pathsByName: Map<string, string>, file: string | undefined, problem: string): string[] {
  const given = file?.replaceAll("\\", "/").replace(/^\.\//, "");
  const tests: ((name: string) => boolean)[] =
    given === undefined
      ? [(name) => problem.includes(name)]
      : [
          (name) => name === file || name === given,
          (name) => name === given.replace(/^[ab]\//, ""),
          (name) => (/^(?:\w:)?\//.test(given) && given.endsWith(`/${name}`)) || name.endsWith(`/${given}`),
        ];
  const names = tests.map((test) => [...pathsByName].filter(([name]) => test(name))).find(({ length }) => length > 0);
  return names?.map(([, path]) => path) ?? [];
}
