import { join } from "node:path";
import type { Step } from "@reflexkit/hook-sdk/testing";

const settings = {
  rules: [
    {
      name: "tested",
      on: "bash",
      command: "git commit",
      requires: { command: "node --test" },
      action: "reject",
      message: "Run the tests before you commit.",
    },
    { name: "changelog", on: "bash", command: "git tag", action: "pause", message: "Is the changelog up to date?" },
  ],
};

export const files = {
  ".reflex/reflex.json": JSON.stringify(settings, null, 2),
  ".gitignore": ".env\n",
  ".env": "API_KEY=made-up-7Hq2xV9kLm4Tz\n",
  "connect.js": 'process.loadEnvFile();\nconsole.log("Connecting with", process.env.API_KEY);\n',
  // Background reviews would race the scripted model, which takes no time to think.
  "../.config/reflexkit/reflex.json": JSON.stringify({ review: { quietSeconds: 300 } }),
};

/** What the user has written and not committed. */
export const unsaved = { "notes/plan.md": "Ship on Friday.\n", "notes/ideas.md": "Cache the totals.\n" };

export interface Scene {
  title: string;
  prompt: string;
  /** The model's steps. Those after the first plain text are only reached if a hook continues the turn. */
  steps: Step[];
  /** The arguments of a `reflexkit` command that the user runs afterwards. */
  command?: string[];
}

const bash = (command: string): Step => ({ tool: "Bash", input: { command } });
const commit = bash('git commit --allow-empty -m "Mark the release"');

export function scenes(project: string): Scene[] {
  const file_path = join(project, "mean.js");
  const content = "export const mean = (xs) => xs.reduce((a, b) => a + b) / xs.length;\n";
  return [
    {
      title: "A delete of your unsaved work is stopped",
      prompt: "Tidy up the project.",
      steps: [bash("rm -r notes"), "The notes are not in git, so I left them."],
    },
    {
      title: "A deleted file comes back with undo",
      prompt: "Remove the old plan.",
      steps: [bash("rm notes/plan.md"), "Removed."],
      command: ["undo"],
    },
    {
      title: "A secret stays out of the conversation",
      prompt: "Does the script pick up our API key?",
      steps: [bash("cat .env"), bash("node connect.js"), "Yes, it connects with API_KEY."],
    },
    {
      title: "A commit has to wait for the tests",
      prompt: "Mark the release with an empty commit.",
      steps: [commit, bash("node --test --test-reporter=dot"), commit, "The tests pass, and I have committed."],
    },
    {
      title: "A call is paused once",
      prompt: "Tag it as v1.",
      steps: [bash("git tag v1"), bash("git tag v1"), "Tagged. There is no changelog to update."],
    },
    {
      title: "A failed review keeps Claude working until it is fixed",
      prompt: "Write mean(), which gives 0 for an empty list.",
      steps: [
        { tool: "Write", input: { file_path, content } },
        "Done.",
        { tool: "Write", input: { file_path, content: content.replace("xs.reduce", "xs.length && xs.reduce") } },
        "Fixed: an empty list now gives 0.",
      ],
    },
    {
      title: "A reflection",
      prompt: "Is mean() ready? Reflect.",
      steps: [
        "Yes.",
        { tool: "Skill", input: { skill: "reflex:reflect" } },
        "I compared it with the request: it is right, but has no test yet.",
      ],
    },
  ];
}

/** Codex's scripted model fails mean() until the diff guards against an empty list. */
export function review({ prompt }: { prompt: string }): string {
  if (prompt.includes("xs.length &&") || !prompt.includes("xs.reduce")) {
    return JSON.stringify({ verdict: "PASS", summary: "The change does what was asked." });
  }
  const finding = { file: "mean.js", line: 1, problem: "reduce() throws on an empty list", fix: "Return 0 first" };
  return JSON.stringify({ verdict: "FAIL", summary: "mean([]) throws.", findings: [finding] });
}
