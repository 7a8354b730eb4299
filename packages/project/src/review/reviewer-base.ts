import { join } from "node:path";
import type { ReviewReport } from "@reflexkit/review-gate";
import { PROJECT_FILE } from "@reflexkit/rule-engine";
import { commitOf, gitBytes, gitFields, within } from "@reflexkit/worktree";
import { openProject, type Project } from "../project.ts";
import { sendable } from "./sendable.ts";

interface Base {
  commit: string;
  project: Project;
}

type JudgedByBase = Project & {
  base?: { check(report: ReviewReport, branch?: string): Promise<ReviewReport> };
};

/**
 * The project with the review settings of a base branch, so that a branch cannot choose how it is judged. What keeps
 * code private counts from both sides: `read` rules, `diffOnly`, and an opt-out that is not committed yet.
 */
export async function withBaseSettings(project: Project, base: string | undefined): Promise<JudgedByBase> {
  const { env, policy, settings } = project;
  const { root, folder } = policy.workspace;
  // The gate names a ref that is wrong, or a folder that is no repository.
  const commit = base && (await commitOf(root, base).catch(() => undefined));
  if (!commit) return project;

  // Without its folder the plugin has no cache, which would remember the base's file as the last good one.
  const place = { env: { ...env, CLAUDE_PLUGIN_ROOT: undefined }, projectDir: folder };
  const atBase = await openProject({ ...place, files: filesAt(project, commit) });
  const atHead = await openProject({ ...place, files: filesAt(project, "HEAD") });
  const ownOptOut = atHead.settings.review.offReason ? undefined : settings.review.offReason;
  const offReason = ownOptOut ?? atBase.settings.review.offReason?.replace(PROJECT_FILE, `$& in ${base}`);
  const diffOnly = settings.review.diffOnly || atBase.settings.review.diffOnly;
  return {
    ...project,
    base: { check: (report, branch) => withoutHiddenPass(project, { commit, project: atBase }, report, branch) },
    policy: { ...policy, rules: [...policy.rules, ...atBase.policy.rules] },
    settings: { ...settings, review: { ...atBase.settings.review, enabled: !offReason, offReason, diffOnly } },
  };
}

/** A branch may keep its own files from the reviewer, but the review is then no PASS. */
async function withoutHiddenPass(
  project: Project,
  base: Base,
  report: ReviewReport,
  tip = "HEAD",
): Promise<ReviewReport> {
  if (report.verdict === "FAIL") return report;
  const { root } = project.policy.workspace;
  const [isSent, wasSent] = [sendable(project), sendable(base.project)];
  const hidden: string[] = [];
  for (const { path } of report.notCovered) {
    if (!(await isSent(join(root, path))) && (await wasSent(join(root, path)))) hidden.push(path);
  }
  const attributes = [
    "-Glinguist-(generated|vendored)|filter=",
    `${base.commit}...${tip}`,
    "--",
    ":(glob)**/.gitattributes",
  ];
  hidden.push(...(await gitFields(root, ["diff", "--name-only", "-z", "--no-textconv", ...attributes])));
  if (hidden.length === 0) return report;

  const reason = `The branch changes which files are reviewed, so a person must check: ${hidden.slice(0, 10).join(", ")}.`;
  const line = `Review: UNCERTAIN. ${reason}`;
  return { ...report, verdict: "UNCERTAIN", summary: `${reason} ${report.summary}`.trim(), line, text: line };
}

/** The file system with the checkout's settings files as they are in a commit. */
function filesAt({ files, policy }: Project, commit: string): Project["files"] {
  const { root } = policy.workspace;
  const nameOf = (path: string) => (path.endsWith(`/${PROJECT_FILE}`) ? within(root, path) : undefined);
  async function read(name: string): Promise<string | undefined> {
    const [entry] = await gitFields(root, ["--literal-pathspecs", "ls-tree", "-z", commit, "--", name]);
    return entry && (await gitBytes(root, ["cat-file", "blob", `${commit}:./${name}`])).toString();
  }
  return {
    ...files,
    async read(path) {
      const name = nameOf(path);
      return name ? ((await read(name)) ?? "") : files.read(path);
    },
    async stat(path) {
      const name = nameOf(path);
      if (!name) return files.stat(path);
      const text = await read(name);
      return text === undefined ? undefined : { kind: "file", size: text.length, mtimeMs: 0, realPath: path };
    },
  };
}
