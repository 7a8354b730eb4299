import { parseVerdict, type Verdict } from "@reflexkit/verdict-parser";
import type { Objection } from "../ledger/settle.ts";
import { maskSecrets } from "../privacy/mask.ts";
import { harmless, oneLine, shorten } from "../text.ts";

const MAX_FINDINGS = 20;
const MAX_OPINION_CHARS = 1500;

export interface Reading {
  verdict: Verdict;
  opinion: string;
  resolved: string[];
  /** Only a FAIL has any, and then at least one. */
  objections: Objection[];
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
  if (verdict !== "FAIL") return { verdict, opinion, resolved, objections: [] };

  const reasons =
    findings.length > 0 ? findings : [{ problem: summary || "The reviewer failed this change and gave no reason." }];
  const objections = reasons.slice(0, MAX_FINDINGS).map(({ file, line, problem, fix }): Objection => {
    const named = pathsNamed(pathsByName, file, problem);
    return {
      paths: named.length > 0 ? named : [...pathsByName.values()],
      file: named.length === 0 && file ? tidy(file) : undefined,
      line,
      problem: tidy(problem),
      fix: fix && tidy(fix),
    };
  });
  return { verdict, opinion, resolved, objections };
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
