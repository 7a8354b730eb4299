import { parseVerdict, type Verdict } from "@reflexkit/verdict-parser";
import { maskSecrets } from "../privacy/mask.ts";
import { harmless, oneLine, shorten } from "../text.ts";

const MAX_FINDINGS = 20;
const MAX_OPINION_CHARS = 1500;

export type Severity = "high" | "medium" | "low";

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
  opinion: string;
  resolved: string[];
  /** Only a FAIL has any, and then at least one. */
  objections: ReportedFinding[];
}

/** Reads a reply about these files, which are given by their shown names. */
export function readReply(text: string, pathsByName: Map<string, string>): Reading {
  const parsed = parseVerdict(text);
  const { verdict, findings } = parsed;
  const tidy = (words: string) => oneLine(maskSecrets(words), 600);
  const remarks = verdict === "FAIL" ? [] : findings.map(({ problem }) => problem);
  const summary = stringField(text, "summary");
  const said = summary === undefined ? text.trim() : [summary, ...remarks].join("\n");
  const opinion = shorten(harmless(maskSecrets(said || "The reply was empty.")), MAX_OPINION_CHARS);
  const resolved = /"resolved"\s*:\s*\[([^\]]{0,2000})\]/.exec(text)?.[1]?.match(/\w+/g) ?? [];

  const reasons =
    findings.length > 0 || verdict !== "FAIL"
      ? findings
      : [{ problem: summary || "The reviewer failed this change and gave no reason." }];
  const objections = reasons.slice(0, MAX_FINDINGS).map(({ file, line, problem, fix }): ReportedFinding => {
    const named = pathsNamed(pathsByName, file, problem);
    return {
      paths: named.length > 0 ? named : [...pathsByName.values()],
      file: named.length === 0 && file ? tidy(file) : undefined,
      line,
      problem: tidy(problem),
      fix: fix && tidy(fix),
      severity: "high",
    };
  });
  return {
    verdict,
    opinion,
    summary: summary === undefined ? opinion : tidy(summary),
    resolved,
    findings: objections,
    objections: verdict === "FAIL" ? objections : [],
  };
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
          (name) => given.endsWith(`/${name}`) || name.endsWith(`/${given}`),
        ];
  const names = tests.map((test) => [...pathsByName].filter(([name]) => test(name))).find(({ length }) => length > 0);
  return names?.map(([, path]) => path) ?? [];
}

/** Works on JSON inside prose or a code fence too. */
function stringField(text: string, key: string): string | undefined {
  const literal = new RegExp(`"${key}"\\s*:\\s*("(?:[^"\\\\]|\\\\.){0,5000}")`).exec(text)?.[1];
  try {
    return literal && JSON.parse(literal);
  } catch {
    return undefined;
  }
}
