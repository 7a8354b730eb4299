import { currentSession, exposedSecrets, historyFacts, oneLine, shortPath, watchLoss } from "@reflexkit/guard";
import type { Project } from "@reflexkit/project";
import {
  type Action,
  type Call,
  type Decision,
  decide,
  decideTurn,
  type Effect,
  type Policy,
  type Ruling,
  type TurnEvent,
} from "@reflexkit/rule-engine";
import { type NearMiss, nearMisses } from "@reflexkit/rule-engine/authoring";
import { maskSecrets } from "@reflexkit/secrets";
import { type Command, EXIT, type Invocation } from "../command.ts";
import { settingsWarning, sourceOf, word } from "../format.ts";
import { bold, type Cell, dim, type Line, styled, table } from "../output.ts";
import { readText } from "../read-text.ts";

const MOST_SHOWN = 40;

const MEANINGS: Record<"call" | TurnEvent["on"], Record<Action | "none", string>> = {
  call: {
    reject: "The call is blocked.",
    ask: "You are asked first.",
    pause: "The call is blocked once, and runs if Claude repeats it.",
    proceed: "The call goes on, and Claude reads the message.",
    none: "No rule matches. Claude Code's own permissions decide.",
  },
  prompt: {
    reject: "The prompt is refused.",
    ask: "The prompt is refused once, and goes through if you send it again.",
    pause: "The prompt is refused once, and goes through if you send it again.",
    proceed: "Claude reads the message with the prompt.",
    none: "No rule matches.",
  },
  stop: {
    reject: "After a turn with changes, Claude is sent back to work.",
    ask: "The turn ends, and you see the message.",
    pause: "After a turn with changes, Claude is sent back to work once.",
    proceed: "The turn ends, and you see the message.",
    none: "No rule matches. Claude may stop.",
  },
};

export const explain: Command = {
  name: "explain",
  summary: "Show what a call would do and which rules it matches, without running it",
  operand: "[COMMAND | -]",
  options: {
    read: { value: "PATH", help: "Explain reading this file" },
    write: { value: "PATH", help: "Explain writing this file" },
    content: { value: "TEXT", help: "The text that --write writes" },
    fetch: { value: "URL", help: "Explain fetching this address" },
    tool: { value: "NAME", help: "Explain calling this tool" },
    input: { value: "JSON", help: "The parameters that --tool is given" },
    prompt: { value: "TEXT", help: "Explain sending this prompt" },
    stop: { help: "Explain ending the turn now" },
  },
  examples: ['explain "git -C api reset --hard"', "explain --read .env", "explain --stop"],
  exits: "if it would be stopped",
  async run(project, invocation) {
    const event = await eventOf(invocation);
    const session = await currentSession(project, () => import("@reflexkit/guard/node"));
    const losses = watchLoss(session);
    const facts = { ...historyFacts(session), loss: losses.fact, exposedSecrets: exposedSecrets(session) };
    const judge = (policy: Policy) => ("on" in event ? decideTurn(event, policy, facts) : decide(event, policy, facts));

    const ruling: Ruling & Partial<Decision> = await judge(project.policy);
    const { identity, workspace, action, ...data } = ruling;
    const loss = workspace && (await losses.of(ruling as Decision))?.describe();
    const misses = await nearMisses(project.policy, judge);
    const meaning = ruling.refusal ?? MEANINGS["on" in event ? event.on : "call"][action ?? "none"];
    return {
      data: { action: action ?? null, ...data, loss, nearMisses: misses, problems: project.problems },
      lines: [
        ...effectLines(ruling, project),
        ...section("Would be lost", loss ? loss.split("\n").map((line) => `  ${line}`) : []),
        ...section("Rules", matchLines(ruling, project)),
        ...section("Rules that nearly match", missLines(misses, project)),
        bold("Decision"),
        action ? ["  ", word(action), `  ${meaning}`] : `  ${meaning}`,
        ...settingsWarning(project),
      ],
      code: action && action !== "proceed" ? EXIT.no : EXIT.ok,
    };
  },
};

async function eventOf({ operands: [command], values, flags }: Invocation): Promise<Call | TurnEvent> {
  const { read, write, content = "", fetch, tool, input = "{}", prompt } = values;
  const events: (Call | TurnEvent)[] = [];
  if (command) events.push({ tool: "Bash", input: { command: command === "-" ? await readText("-") : command } });
  if (read) events.push({ tool: "Read", input: { file_path: read } });
  if (write) events.push({ tool: "Write", input: { file_path: write, content } });
  if (fetch) events.push({ tool: "WebFetch", input: { url: fetch } });
  if (tool) events.push({ tool, input: parseInput(input) });
  if (prompt) events.push({ on: "prompt", text: prompt });
  if (flags.has("stop")) events.push({ on: "stop", text: "" });
  if (events[0] && events.length === 1) return events[0];
  throw new Error("Give one quoted command, or one of --read, --write, --fetch, --tool, --prompt and --stop.");
}

function parseInput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`--input is not JSON: ${(error as Error).message}`);
  }
}

const section = (title: string, lines: Line[]): Line[] => (lines.length > 0 ? [bold(title), ...lines, ""] : []);

const rest = (all: readonly unknown[]): Line[] =>
  all.length > MOST_SHOWN ? [dim(`  and ${all.length - MOST_SHOWN} more, which --json lists`)] : [];

function effectLines({ effects = [], incomplete }: Partial<Decision>, project: Project): Line[] {
  const shown = effects.length > 1 ? effects.filter(({ kind }) => kind !== "tool") : effects;
  return section("Effects", [
    ...table(shown.slice(0, MOST_SHOWN).map((effect) => effectRow(effect, project))),
    ...rest(shown),
    ...(incomplete ? [styled("yellow", `  There may be more: ${incomplete}`)] : []),
  ]);
}

const matchLines = ({ matches }: Ruling, project: Project): Line[] =>
  matches.flatMap(({ rule, action, source, message }) => [
    ["  ", word(action), `  ${rule}  `, dim(sourceOf(source, project))],
    `    ${oneLine(message.slice(`[${rule}] `.length), 1000)}`,
  ]);

const missLines = (misses: NearMiss[], project: Project): Line[] => [
  ...misses
    .slice(0, MOST_SHOWN)
    .flatMap(({ rule, source, reason }) => [[`  ${rule}  `, dim(sourceOf(source, project))], `    ${reason}`]),
  ...rest(misses),
];

function effectRow(effect: Effect, { policy: { workspace } }: Project): Cell[] {
  if (effect.kind === "tool") return [dim("calls"), effect.tool];
  if (effect.kind === "fetch") return [dim("fetches"), oneLine(maskSecrets(effect.url))];
  if (effect.kind === "run") {
    const words = effect.argv.map((part) => (/^[^\s"']+$/.test(part) ? part : JSON.stringify(part)));
    const place = effect.cwd === workspace.folder ? "" : `  (in ${shortPath(effect.cwd, workspace)})`;
    return [dim("runs"), oneLine(maskSecrets(words.join(" "))) + place];
  }
  const link = effect.real === effect.path ? "" : ` -> ${shortPath(effect.real, workspace)}`;
  return [
    dim(`${effect.kind}s`),
    `${shortPath(effect.path, workspace)}${link}${effect.recursive ? "  (recursively)" : ""}`,
  ];
}
