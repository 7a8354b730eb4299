import type { ToolCall } from "../effects/effect.ts";
import { decide } from "../policy/decide.ts";
import type { Policy } from "../policy/policy.ts";
import { type Example, listOf, type Rule, type Trigger } from "../rules/rule.ts";

export interface ExampleResult {
  readonly example: Example;
  readonly expected: "match" | "skip";
  readonly passed: boolean;
}

/** Tries each of a rule's examples on that rule alone, from the folder of its settings file. Nothing is run. */
export async function tryExamples(rule: Rule, policy: Policy): Promise<ExampleResult[]> {
  const alone = { ...policy, rules: [rule] };
  const cwd = `${policy.workspace.root}/${rule.folder}`;
  const results: ExampleResult[] = [];
  for (const expected of ["match", "skip"] as const) {
    for (const example of listOf(rule.definition.examples?.[expected])) {
      const calls = callsOf(example, listOf(rule.definition.on));
      const decisions = await Promise.all(calls.map((call) => decide({ ...call, cwd }, alone)));
      const fired = decisions.some(({ matches }) => matches.length > 0);
      results.push({ example, expected, passed: fired === (expected === "match") });
    }
  }
  return results;
}

/** A text with a space in it is a command. One without is tried as each thing that the rule watches. */
function callsOf(example: Example, watched: readonly Trigger[]): ToolCall[] {
  if (typeof example === "string") {
    return /\s/.test(example) ? [CALLS.bash(example)] : watched.map((trigger) => CALLS[trigger](example));
  }
  const { content, ...named } = example;
  return Object.entries(named).map(([trigger, text]) => CALLS[trigger as Trigger](text, content));
}

const write = (path: string, content = "") => ({ tool: "Write", input: { file_path: path, content } });

const CALLS: Record<Trigger, (text: string, content?: string) => ToolCall> = {
  bash: (command) => ({ tool: "Bash", input: { command } }),
  read: (path) => ({ tool: "Read", input: { file_path: path } }),
  write,
  edit: write,
  delete: (path) => CALLS.bash(`rm -r -- ${path.replace(/[^\w~/]/gu, "\\$&")}`),
  fetch: (url) => ({ tool: "WebFetch", input: { url } }),
  tool: (tool, content) => ({ tool, input: { content } }),
};
