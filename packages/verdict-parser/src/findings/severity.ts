import type { Severity } from "../types.ts";

const NAMES: [Severity, string][] = [
  ["low", "low|minor|nits?|nitpicks?|trivial|info|suggestions?|optional|non.blocking|P[34]"],
  ["medium", "medium|moderate|warnings?|should.fix|P2"],
  ["high", "critical|high|major|important|blockers?|blocking|must.fix|P[01]"],
];
const ANY = NAMES.map(([, names]) => names).join("|");
/** "[P1] ", "(minor) ", "HIGH — ", "Nit: " or "Major finding 2: ". */
const TAG = new RegExp(
  String.raw`^(?:[[(](${ANY})[\])]:? *(?:[—–-] |(?:finding|issue) \d+: )?|(${ANY})(?: \w+ \d+)?(?: ?:| [—–-]) )`,
  "i",
);

/** The severity that a field or a heading starts with. Codex's JSON gives a priority from 0 to 3. */
export const severityOf = (text: string): Severity | undefined =>
  NAMES.find(([, names]) => new RegExp(`^\\W*(?:${names})\\b`, "i").test(text.replace(/^\d$/, "P$&")))?.[0];

/** The severity in a tag, which is split off if it starts the text, or in brackets after the title. */
export function splitSeverity(text: string): { severity?: Severity; rest: string } {
  const [tag = "", bracketed, bare] = TAG.exec(text) ?? [];
  const afterTitle = / \((\w+)\)\.?$/.exec(text.split(". ", 1).join())?.[1];
  return { severity: severityOf(bracketed ?? bare ?? afterTitle ?? ""), rest: text.slice(tag.length) };
}
