import type { Effect, ToolCall } from "../effects/effect.ts";
import { resolve } from "../paths/path.ts";
import { withPushedBranch } from "../rules/branch.ts";
import { FactReader, type Facts } from "../rules/facts.ts";
import { findHits, type Hit } from "../rules/find.ts";
import { ACTIONS, type Action, type RuleSource } from "../rules/rule.ts";
import { effectsOf } from "../tools/effects-of.ts";
import { enter, type Workspace } from "../workspace/workspace.ts";
import { identityOf } from "./identity.ts";
import type { Policy } from "./policy.ts";

const MAX_QUOTED = 500;

export interface Call extends ToolCall {
  /** The agent's current folder. By default, the one where it was started. */
  readonly cwd?: string | undefined;
}

/** The user's prompt, or the end of the agent's turn with its last message. */
export interface TurnEvent {
  readonly on: "prompt" | "stop";
  readonly text: string;
  readonly cwd?: string | undefined;
}

/** What the rules say, as plain data. */
export interface Ruling {
  /** The strictest action of the matches. No action is not a permission. */
  readonly action: Action | undefined;
  /** For the agent: the refusal, or the messages of the strictest matches. Empty when there is no action. */
  readonly message: string;
  /** Strictest first. */
  readonly matches: readonly Match[];
}

/** The ruling on one tool call, and what the call would do. */
export interface Decision extends Ruling {
  readonly effects: readonly Effect[];
  /** The project as seen from the call's folder, which may lie in another worktree. */
  readonly workspace: Workspace;
  /** The same for a repeat of this call, whatever its description or timeout. */
  readonly identity: string;
  /** Set when the call cannot change any file. */
  readonly readOnly?: true;
  /** Names the limit that the call is past. The action is then `reject`. */
  readonly refusal?: string;
  /** Why some effects may be missing. */
  readonly incomplete?: string;
}

export interface Match {
  readonly rule: string;
  /** The rule's action, except that `reject` becomes `ask` when a fact that it depends on could not be had. */
  readonly action: Action;
  /** The rule's name and its message, with captures filled in, and what is unmet. */
  readonly message: string;
  readonly source: RuleSource;
  /** The command, path, URL or tool that the rule fired on. */
  readonly matched: string;
  /** The effect that it fired on. A match on the raw text of a shell call has none. */
  readonly effect?: Effect;
  /** A sentence for each of the rule's requirements that is not met. */
  readonly unmet?: readonly string[];
  /** The call was too large to finish matching this rule, which counts as a match. */
  readonly cutShort?: true;
}

export async function decide(call: Call, policy: Policy, facts: Facts = {}): Promise<Decision> {
  const { occasion, reader, analysis } = await analyse(call, policy, facts);
  const { limit, incomplete, readOnly } = analysis;
  const { effects, workspace } = occasion;
  return {
    ...rulingOf(limit ? [] : await findHits(policy.rules, occasion, reader)),
    effects,
    workspace,
    identity: identityOf(call, effects),
    ...(readOnly && { readOnly }),
    ...(limit && { action: "reject", message: limit, refusal: limit }),
    ...(incomplete && { incomplete }),
  };
}

/** Applies the rules that are `on` a prompt or a stop. */
export async function decideTurn({ on, text, cwd }: TurnEvent, policy: Policy, facts: Facts = {}): Promise<Ruling> {
  const occasion = { ...(await surroundings(policy, cwd)), on, text, effects: [] };
  return rulingOf(await findHits(policy.rules, occasion, new FactReader(facts, policy.files)));
}

async function analyse(call: Call, policy: Policy, facts: Facts) {
  const { files, wrappers, tools } = policy;
  const around = await surroundings(policy, call.cwd);
  const { root, main: checkout, home, temp, caseSensitive } = around.workspace;
  const place = { cwd: around.cwd, root, checkout, home, temp, caseSensitive };
  const analysis = await effectsOf(call, place, files, { wrappers, tools });
  const reader = new FactReader(facts, files);
  const effects = await withPushedBranch(analysis.effects, reader);
  const occasion = { ...around, on: "call", effects, input: call.input, text: analysis.command } as const;
  return { occasion, reader, analysis };
}

/** The project as seen from a folder, which may lie in a worktree that the agent has entered. */
export const workspaceAt = async (cwd: string, policy: Policy): Promise<Workspace> =>
  (await surroundings(policy, cwd)).workspace;

export async function surroundings({ files, workspace }: Policy, folder = "") {
  const cwd = resolve(workspace.folder, folder);
  return {
    cwd,
    workspace: await enter(files, workspace, cwd),
    enter: (other: string) => enter(files, workspace, other),
  };
}

function rulingOf(hits: readonly Hit[]): Ruling {
  const matches = hits.map(toMatch).sort((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action));
  const action = matches[0]?.action;
  const messages = matches.filter((match) => match.action === action).map((match) => match.message);
  return { action, message: [...new Set(messages)].join("\n"), matches };
}

function toMatch({ rule: { definition, source }, subject, result, unmet, cutShort }: Hit): Match {
  const captures = typeof result === "object" ? result : undefined;
  const text = definition.message.replace(
    /\\(\d\d?)|\\g<([^<>]+)>/g,
    (written, number, name) => shorten(captures?.get(number ?? name)) ?? written,
  );
  const notes = [
    ...(unmet ?? []),
    ...(cutShort ? ["(The call is too large to check against this rule, so it counts as a match.)"] : []),
    ...(result ? [] : ["(One of this rule's conditions could not be checked, so it counts as met.)"]),
  ];
  return {
    rule: definition.name,
    action: !result && definition.action === "reject" ? "ask" : definition.action,
    message: [`[${definition.name}] ${text}`, ...notes].join(" "),
    source,
    matched: shorten(subject.texts[0]) ?? "",
    ...(subject.effect && { effect: subject.effect }),
    ...(unmet && { unmet }),
    ...(cutShort && { cutShort }),
  };
}

const shorten = (text: string | undefined) =>
  text && text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
