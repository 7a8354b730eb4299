import type { Remark, ReviewReport } from "../results.ts";
import { count, oneLine } from "../text.ts";

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_SECTION_CHARS = 20_000;

/** A review as a comment for a pull request. */
export function toMarkdown({ verdict, files, summary, findings, remarks, notCovered, failure }: ReviewReport): string {
  const paragraphs = [
    verdict === "NOTHING" ? "## Review: nothing to review" : `## Review: ${verdict} (${count(files.length, "file")})`,
    failure && `**The review is incomplete.** ${escaped(`${failure.message} ${failure.remedy}`)}`,
    summary && `> ${escaped(summary)}`,
    section("Findings", findings.map(item)),
    section("Remarks", remarks.map(item)),
    section(
      "Not covered",
      notCovered.map(({ path, reason }) => `- ${code(path)}: ${escaped(reason)}`),
    ),
    findings.length + remarks.length > 0 && "This is a model's opinion. Check each point against the code.",
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

const item = ({ file, line, severity, problem, fix }: Remark): string =>
  `- **${severity}** ${code(line ? `${file}:${line}` : file)}: ${escaped(problem)}${fix ? `\n  - Fix: ${escaped(fix)}` : ""}`;

function section(title: string, items: string[]): string {
  let room = MAX_SECTION_CHARS;
  const shown = items.filter(({ length }) => {
    room -= length + 1;
    return room >= 0;
  });
  const rest = shown.length < items.length ? [`- and ${items.length - shown.length} more`] : [];
  return items.length === 0 ? "" : [`### ${title}\n`, ...shown, ...rest].join("\n");
}

function code(text: string): string {
  const line = oneLine(text, 2000);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return line.includes("`") ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** Inline code, and the mentions, issue numbers and addresses that GitHub would turn into links. */
const AS_CODE = /((?:`[^`]+`|(?:@\w|#\d|\b(?:[a-z]{2,10}:\/\/|www\.))[^\s`]*)+)/i;

/** The reviewer's words may repeat anything from the change. They keep their code, but cannot link, embed or mention. */
const escaped = (text: string): string =>
  oneLine(text, 2000)
    .split(AS_CODE)
    // A backtick beside a code span would change where that span ends, so none is left.
    .map((part, index) =>
      index % 2 ? `\`${part.replaceAll("`", "")}\`` : part.replaceAll("`", "'").replace(/[\\*_[\]<>&#|~$]/g, "\\$&"),
    )
    .join("");
