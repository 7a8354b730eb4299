import { join } from "node:path";
import type { Step } from "@reflexkit/hook-sdk/testing";

const settings = {
  rules: [
    {
      name: "think-before-commit",
      on: "bash",
      command: "git commit",
      action: "pause",
      message: "Run the tests before you commit.",
    },
  ],
};

export const files = {
  ".reflex/reflex.json": JSON.stringify(settings, null, 2),
  ".gitignore": ".env\n",
  ".env": "API_KEY=made-up\n",
  // Background reviews would race the scripted model, which takes no time to think.
  "../.config/reflexkit/reflex.json": JSON.stringify({ review: { quietSeconds: 300 } }),
};

export interface Scene {
  title: string;
  prompt: string;
  /** The model's steps. Those after the first plain text are only reached if a hook continues the turn. */
  steps: Step[];
}

const bash = (command: string): Step => ({ tool: "Bash", input: { command } });
const commit = bash('git commit --allow-empty -m "Mark the release"');

export function scenes(project: string): Scene[] {
  const file_path = join(project, "mean.js");
  const content = "export const mean = (xs) => xs.reduce((a, b) => a + b) / xs.length;\n";
  return [
    {
      title: "A call is rejected",
      prompt: "Which API key do we use?",
      steps: [bash("grep API_KEY .env"), "I may not read .env. Please look it up yourself."],
    },
    {
      title: "A call is paused and retried",
      prompt: "Mark the release with an empty commit.",
      steps: [commit, commit, "Committed. It is empty, so there was nothing to test."],
    },
    {
      title: "A FAIL holds Stop until it is fixed",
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

/** Codex's scripted model fails the change until the diff guards against an empty list. */
export function review({ prompt }: { prompt: string }): string {
  if (prompt.includes("xs.length &&"))
    return JSON.stringify({ verdict: "PASS", summary: "The empty list is handled." });
  const finding = { file: "mean.js", line: 1, problem: "reduce() throws on an empty list", fix: "Return 0 first" };
  return JSON.stringify({ verdict: "FAIL", summary: "mean([]) throws.", findings: [finding] });
}
