import { fenced } from "../calls/fence.ts";
import type { Screen } from "../content/screen.ts";
import type { Finding } from "../results.ts";
import { shorten } from "../text.ts";
import { findingLines } from "../wording.ts";

const TASK = `You review a code change made by another AI agent. Look for real defects in the changed lines: wrong behaviour, security holes, data loss, and work that contradicts the request. Style and taste are no reason to fail. You see only the diff, so do not assume that code outside it is missing or wrong. Parts of the change may have been reviewed separately.
Reply with JSON only: {"verdict":"PASS|FAIL|UNCERTAIN","summary":"one or two sentences","findings":[{"file":"path","line":1,"problem":"...","fix":"..."}]}
FAIL needs at least one finding that you are sure of. Use UNCERTAIN if the diff does not let you judge.`;

const UNFINISHED = "The agent is still working. Do not fail the change for what is merely not written yet.";
const RECHECK =
  'Check the open findings of earlier reviews. Repeat, in the same words, each one on a file of this diff that still applies. If this diff mends one on another file, add its id to a list "resolved".';
const MAX_INSTRUCTION_CHARS = 8000;

interface Briefing {
  diff: string;
  part: [number, number];
  requests: string[];
  instructions: string;
  findings: Finding[];
  unfinished: boolean;
}

export function reviewPrompt(screen: Screen, briefing: Briefing): string {
  const { diff, part, requests, findings, unfinished } = briefing;
  const instructions = shorten(screen.text(briefing.instructions), MAX_INSTRUCTION_CHARS);
  const paragraphs = [
    TASK,
    unfinished && UNFINISHED,
    findings.length > 0 && RECHECK,
    instructions && `The project's instructions for reviewers:\n${instructions}`,
  ];
  return fenced(paragraphs.filter(Boolean).join("\n\n"), [
    ["The user's earlier messages", screen.text(requests.slice(0, -1).join("\n\n"))],
    ["The user's request", screen.text(requests.at(-1) ?? "")],
    ["Open findings", screen.text(findings.flatMap(findingLines).join("\n"))],
    [part[1] > 1 ? `The change, part ${part[0]} of ${part[1]}` : "The change", diff],
  ]);
}
