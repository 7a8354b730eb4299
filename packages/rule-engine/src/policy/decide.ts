import type { Effect, ToolCall } from "../effects/effect.ts";
import { effectsOf } from "../effects/effects-of.ts";
import { resolve } from "../paths/path.ts";
import { findHits, type Hit } from "../rules/find.ts";
import { ACTIONS, type Action, type RuleSource } from "../rules/rule.ts";
import { enter } from "../workspace/workspace.ts";
import { identityOf } from "./identity.ts";
import type { Policy } from "./policy.ts";

const MAX_QUOTED = 500;

export interface Call extends ToolCall {
  /** The agent's current folder. By default, the one where it was started. */
  readonly cwd?: string | undefined;
}

/** What the rules make of one call, as plain data. */
export interface Decision {
  /** The strictest action of the matches. No action is not a permission. */
  readonly action: Action | undefined;
  /** For the agent: the refusal, or the messages of the strictest matches. Empty when there is no action. */
  readonly message: string;
  /** Strictest first. */
  readonly matches: readonly Match[];
  readonly effects: readonly Effect[];
  /** The same for a repeat of this call, whatever its description or timeout. */
  readonly identity: string;
  /** Names the limit that the call is past. The action is then `reject`. */
  readonly refusal?: string;
  /** Why some effects may be missing. */
  readonly incomplete?: string;
}

export interface Match {
  readonly rule: string;
  readonly action: Action;
  /** The rule's name and its message, with captures filled in. */
  readonly message: string;
  readonly source: RuleSource;
  /** The command, path, URL or tool that the rule fired on. */
  readonly matched: string;
  /** The call was too large to finish matching this rule, which counts as a match. */
  readonly cutShort?: true;
}

export async function decide(call: Call, policy: Policy): Promise<Decision> {
  const { files, wrappers } = policy;
  const cwd = resolve(policy.workspace.folder, call.cwd ?? "");
  const workspace = await enter(files, policy.workspace, cwd);
  const { root, main: checkout, home, temp, caseSensitive } = workspace;
  const analysis = await effectsOf(call, { cwd, root, checkout, home, temp, caseSensitive }, files, { wrappers });
  const { effects, limit, incomplete } = analysis;
  const hits = limit ? [] : findHits(policy.rules, call, analysis, workspace);
  const matches = hits.map(toMatch).sort((a, b) => ACTIONS.indexOf(a.action) - ACTIONS.indexOf(b.action));
  const action = limit ? "reject" : matches[0]?.action;
  const messages = matches.filter((match) => match.action === action).map((match) => match.message);
  return {
    action,
    message: limit ?? [...new Set(messages)].join("\n"),
    matches,
    effects,
    identity: identityOf(call, effects),
    ...(limit && { refusal: limit }),
    ...(incomplete && { incomplete }),
  };
}

function toMatch({ rule: { definition, source }, matched, captures }: Hit): Match {
  const text = definition.message.replace(
    /\\(\d\d?)|\\g<([^<>]+)>/g,
    (written, number, name) => shorten(captures?.get(number ?? name)) ?? written,
  );
  const note = captures ? "" : " (The call is too large to check against this rule, so it counts as a match.)";
  return {
    rule: definition.name,
    action: definition.action,
    message: `[${definition.name}] ${text}${note}`,
    source,
    matched: shorten(matched) ?? "",
    ...(!captures && { cutShort: true }),
  };
}

const shorten = (text: string | undefined) =>
  text && text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
