import type { Severity } from "../types.ts";

const NAMES: [Severity, string][] = [
  ["low", "low|minor|nits?|nitpicks?|trivial|info|suggestions?|optional|non.blocking|P[34]"],
  ["medium", "medium|moderate|warnings?|should.fix|P2"],
  ["high", "critical|high|major|important|blockers?|blocking|must.fix|P[01]"],
];
const ANY = NAMES.map(([, names]) => names).join("|");
/** "[P1] ", "(minor) ", "HIGH — " or "Nit: ". */
const TAG = new RegExp(String.raw`^(?:[[(](${ANY})[\])]:? *(?:[—–-] )?|(${ANY})(?: ?:| [—–-]) )`, "i");

/** The severity that a field or a heading starts with. Codex's JSON gives a priority from 0 to 3. */
export const severityOf = (text: string): Severity | undefined =>
  NAMES.find(([, names]) => new RegExp(`^\\W*(?:${names})\\b`, "i").test(text.replace(/^\d$/, "P$&")))?.[0];

/** Splits a tag that gives a severity off the start of a text. */
export function splitSeverity(text: string): { severity?: Severity; rest: string } {
  const [tag = "", bracketed, bare] = TAG.exec(text) ?? [];
  return { severity: severityOf(bracketed ?? bare ?? ""), rest: text.slice(tag.length) };
}
