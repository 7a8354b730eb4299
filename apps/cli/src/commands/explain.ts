import { oneLine, shortPath } from "@reflexkit/guard";
import type { Project } from "@reflexkit/project";
import { type Action, type Call, type Decision, decide, type Effect } from "@reflexkit/rule-engine";
import { maskSecrets } from "@reflexkit/secrets";
import { type Command, EXIT, type Invocation } from "../command.ts";
import { settingsWarning, sourceOf, word } from "../format.ts";
import { bold, type Cell, dim, type Line, styled, table } from "../output.ts";
import { readText } from "../read-text.ts";

const MOST_EFFECTS_SHOWN = 40;

const MEANINGS: Record<Action, string> = {
  reject: "The call is blocked.",
  ask: "You are asked first.",
  pause: "The call is held once, and runs if Claude repeats it.",
  proceed: "The call goes on, and Claude reads the message.",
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
  },
  examples: ['explain "git -C api reset --hard"', "explain --read .env"],
  exits: "if the call would be held",
  async run(project, invocation) {
    const decision = await decide(await callOf(invocation), project.policy);
    const { identity, ...data } = decision;
    return {
      data: { ...data, action: data.action ?? null, problems: project.problems },
      lines: [...describe(decision, project), ...settingsWarning(project)],
      code: decision.action && decision.action !== "proceed" ? EXIT.no : EXIT.ok,
    };
  },
};

async function callOf({ operands: [command], values: { read, write, content = "", fetch, tool } }: Invocation) {
  const calls: Call[] = [];
  if (command) calls.push({ tool: "Bash", input: { command: command === "-" ? await readText("-") : command } });
  if (read) calls.push({ tool: "Read", input: { file_path: read } });
  if (write) calls.push({ tool: "Write", input: { file_path: write, content } });
  if (fetch) calls.push({ tool: "WebFetch", input: { url: fetch } });
  if (tool) calls.push({ tool, input: {} });
  if (calls[0] && calls.length === 1) return calls[0];
  throw new Error("Give one quoted command, or one of --read, --write, --fetch and --tool.");
}

function describe({ action, effects, matches, refusal, incomplete }: Decision, project: Project): Line[] {
  const shown = effects.length > 1 ? effects.filter(({ kind }) => kind !== "tool") : effects;
  const more = shown.length - MOST_EFFECTS_SHOWN;
  return [
    bold("Effects"),
    ...table(shown.slice(0, MOST_EFFECTS_SHOWN).map((effect) => effectRow(effect, project))),
    ...(more > 0 ? [dim(`  and ${more} more, which --json lists`)] : []),
    ...(incomplete ? [styled("yellow", `  There may be more: ${incomplete}`)] : []),
    ...(matches.length > 0 ? ["", bold("Rules")] : []),
    ...matches.flatMap(({ rule, action, source, message }) => [
      ["  ", word(action), `  ${rule}  `, dim(sourceOf(source, project))],
      `    ${oneLine(message.slice(`[${rule}] `.length), 1000)}`,
    ]),
    "",
    bold("Decision"),
    action
      ? ["  ", word(action), `  ${refusal ?? MEANINGS[action]}`]
      : "  No rule matches. Claude Code's own permissions decide.",
  ];
}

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
