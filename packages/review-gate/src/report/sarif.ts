import type { Remark, ReviewReport } from "../results.ts";

const LEVELS = { high: "error", medium: "warning", low: "note" };
const RULES = [
  { id: "finding", shortDescription: { text: "A defect that the reviewer found in the change" } },
  { id: "remark", shortDescription: { text: "Something that the reviewer noted without failing the change" } },
];

/** A review as a SARIF 2.1.0 log, the format that code scanning services read. Paths are relative to the checkout. */
export function toSarif(report: ReviewReport): object {
  const { verdict, findings, remarks, notCovered, failure, files, summary } = report;
  const resultOf = ({ file, line, problem, fix }: Remark, ruleId: string, level: string) => {
    // A service refuses a result with no file of the checkout, and the reviewer may have named none.
    const isPlaced = !/^(?:[a-z]:)?[\\/]|(?:^|\/)\.\.\/|, /i.test(file) || files.includes(file);
    const text = `${isPlaced ? "" : `${file}: `}${problem}${fix ? `\nFix: ${fix}` : ""}`;
    const location = isPlaced ? locationOf(file, line) : locationOf(files[0] ?? ".");
    return { ruleId, level, message: messageOf(text), locations: [location] };
  };
  const notifications = [
    ...(failure ? [{ level: "error", message: messageOf(`${failure.message} ${failure.remedy}`) }] : []),
    ...(verdict === "UNCERTAIN" && summary ? [{ level: "warning", message: messageOf(summary) }] : []),
    ...notCovered.map(({ path, reason }) => ({
      level: "warning",
      message: messageOf(`Not covered: ${path} (${reason})`),
    })),
  ];
  const run = {
    tool: { driver: { name: "reflexkit", rules: RULES } },
    invocations: [
      { executionSuccessful: !failure && verdict !== "UNCERTAIN", toolExecutionNotifications: notifications },
    ],
    results: [
      ...findings.map((finding) => ({
        ...resultOf(finding, "finding", LEVELS[finding.severity]),
        partialFingerprints: { "reflexkitFinding/v1": finding.id },
      })),
      ...remarks.map((remark) => resultOf(remark, "remark", "note")),
    ],
    properties: { verdict },
  };
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
}

/** In SARIF's plain text, `[text](target)` is a link, so brackets are escaped. */
const messageOf = (text: string) => ({ text: text.replace(/[[\]]/g, "\\$&") });

function locationOf(file: string, line = 1) {
  const uri = file.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: line } } };
}
