import { resolve } from "../paths/path.ts";
import { type Call, decide, decideTurn, type Ruling, type TurnEvent } from "../policy/decide.ts";
import type { Policy } from "../policy/policy.ts";
import type { Facts } from "../rules/facts.ts";
import { LOSS_KINDS } from "../rules/loss.ts";
import { type Example, type ExampleEvent, listOf, type Rule, TRIGGERS, type Trigger } from "../rules/rule.ts";
import { RecordedSession } from "./session.ts";

export interface ExampleResult {
  readonly example: Example;
  readonly expected: "match" | "skip";
  readonly passed: boolean;
}

/** Tries each of a rule's examples on that rule alone, from the folder of its settings file. Nothing is run. */
export async function tryExamples(rule: Rule, policy: Policy): Promise<ExampleResult[]> {
  const alone = { ...policy, rules: [rule] };
  const cwd = resolve(policy.workspace.root, rule.folder);
  const results: ExampleResult[] = [];
  for (const expected of ["match", "skip"] as const) {
    for (const example of listOf(rule.definition.examples?.[expected])) {
      const readings = typeof example === "string" ? readingsOf(example, listOf(rule.definition.on)) : [example];
      const fired = await Promise.all(readings.map((reading) => fires(reading, alone, cwd)));
      results.push({ example, expected, passed: fired.includes(true) === (expected === "match") });
    }
  }
  return results;
}

/** A text is tried as each kind of call that the rule watches, except that one with a space is a command. */
function readingsOf(text: string, watched: readonly Trigger[]): ExampleEvent[] {
  const calls = watched.filter((trigger) => trigger !== "prompt" && trigger !== "stop");
  if (calls.length > 0 && /\s/.test(text)) return [{ bash: text }];
  return (calls.length > 0 ? calls : watched).map((trigger) => ({ [trigger.replace("edit", "write")]: text }));
}

async function fires(example: Exclude<Example, string>, policy: Policy, cwd: string): Promise<boolean> {
  const session = new RecordedSession(policy);
  const present = async (path: string) => listOf(example.present).some((name) => resolve(cwd, name) === path);
  const judge = async (event: ExampleEvent, outcome?: "passed" | "failed") => {
    const facts = { ...session.facts, ...diskOf(event, example.branch), exposedSecrets, present };
    const rulings: Ruling[] = [];
    for (const happening of happeningsIn(event, cwd)) {
      if ("tool" in happening) {
        const decision = await decide(happening, policy, facts);
        if (outcome) await session.ran(happening, decision, outcome, event.old);
        rulings.push(decision);
      } else if (happening.on === "prompt" || !example.history || session.hasChangedInTurn) {
        rulings.push(await decideTurn(happening, policy, facts));
        if (happening.on === "prompt") session.prompted(happening.text);
      }
    }
    for (const ruling of rulings) session.ruled(ruling);
    return rulings.some(({ matches }) => matches.length > 0);
  };

  for (const step of listOf(example.history)) {
    if (typeof step === "string") await judge({ bash: step }, "passed");
    else await judge(step, step.failed ? "failed" : "passed");
  }
  // An example that has only a history is about the end of that turn.
  return judge(happeningsIn(example, cwd).length > 0 ? example : { stop: "" });
}

/** In an example, `.env` is the only secrets file, and every other file is tracked. */
const exposedSecrets: NonNullable<Facts["exposedSecrets"]> = async (effect) => {
  const paths = effect.kind === "run" ? effect.operands : effect.kind === "write" ? effect.from : [];
  return paths?.filter((path) => /(?:^|\/)\.env$/.test(path)) ?? [];
};

/** An example means the same in every checkout: there is no branch and no file but those that it gives. */
function diskOf({ old }: ExampleEvent, branch = ""): Facts {
  const isThere = async () => old !== undefined;
  // Whatever an example deletes, overwrites or discards is taken for work of every kind.
  const loss = async () => LOSS_KINDS;
  return { branch: async () => branch, text: async () => old ?? "", exists: isThere, tracked: isThere, loss };
}

function happeningsIn(event: ExampleEvent, cwd: string): (Call | TurnEvent)[] {
  const { content, input } = event;
  const call = (tool: string, fields: object) => ({ tool, input: { ...fields, ...input }, cwd });
  const make = {
    bash: (command: string) => call("Bash", { command }),
    read: (path: string) => call("Read", { file_path: path }),
    write: (path: string) => call("Write", { file_path: path, content: content ?? "" }),
    delete: (path: string) => call("Bash", { command: `rm -r -- ${path.replace(/[^\w~/]/gu, "\\$&")}` }),
    fetch: (url: string) => call("WebFetch", { url }),
    tool: (name: string) => call(name, parametersIn(content)),
    prompt: (text: string) => ({ on: "prompt" as const, text, cwd }),
    stop: (text: string) => ({ on: "stop" as const, text, cwd }),
  };
  return TRIGGERS.flatMap((key) => (key === "edit" || event[key] === undefined ? [] : make[key](event[key])));
}

/** JSON stands for the input that it spells, so that the example is judged as a real call would be. */
function parametersIn(content: string | undefined): object {
  if (content === undefined) return {};
  try {
    return content.trimStart().startsWith("{") ? JSON.parse(content) : { content };
  } catch {
    return { content };
  }
}
