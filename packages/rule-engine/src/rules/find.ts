import type { Analysis, ToolCall } from "../effects/effect.ts";
import { literalFilter } from "../patterns/literals.ts";
import type { Captures } from "../patterns/regex.ts";
import { type Budget, CutShort } from "../patterns/run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Matcher } from "./matcher.ts";
import { listOf, type Rule, type Trigger } from "./rule.ts";
import { type Subject, subjectsOf } from "./subjects.ts";

/** About a second of matching. A usual call takes a few hundred steps. */
const STEPS_PER_CALL = 50_000_000;

export interface Hit {
  readonly rule: Rule;
  readonly matched: string;
  /** Absent when the budget ended before the rule was decided. */
  readonly captures: Captures | undefined;
}

/** Each rule that fires on the call, with the first effect that it fires on. */
export function findHits(rules: readonly Rule[], call: ToolCall, analysis: Analysis, workspace: Workspace): Hit[] {
  const budget: Budget = { steps: STEPS_PER_CALL };
  const groups = new Map<string, Partial<Record<Trigger, Group>>>();
  const groupOf = (trigger: Trigger, folder: string): Group => {
    const byTrigger = groups.get(folder) ?? {};
    if (!groups.has(folder)) groups.set(folder, byTrigger);
    byTrigger[trigger] ??= toGroup(subjectsOf(trigger, call, analysis, workspace, folder));
    return byTrigger[trigger];
  };

  const hits: Hit[] = [];
  for (const rule of rules) {
    for (const trigger of listOf(rule.definition.on)) {
      const { subjects, holds, folders } = groupOf(trigger, rule.folder);
      // A rule on a file applies to the folder around it, whose name lacks the rule's literals.
      const hit = subjects.length > 0 && firstHit(rule, rule.literals.some(holds) ? subjects : folders, budget);
      if (!hit) continue;
      hits.push(hit);
      break;
    }
  }
  return hits;
}

const matchers = new WeakMap<Rule, Matcher>();

interface Group {
  readonly subjects: readonly Subject[];
  readonly folders: readonly Subject[];
  readonly holds: (literal: string) => boolean;
}

function toGroup(subjects: readonly Subject[]): Group {
  const texts = new Set<string>();
  for (const subject of subjects) {
    for (const text of subject.texts) texts.add(text);
    if (subject.place) for (const text of subject.paths?.()[0]?.anchored ?? []) texts.add(text);
  }
  const folders = subjects.filter((subject) => subject.coversContents);
  return { subjects, folders, holds: literalFilter([...texts].join("\n")) };
}

function firstHit(rule: Rule, subjects: readonly Subject[], budget: Budget): Hit | undefined {
  if (subjects.length === 0) return undefined;
  const matcher = matchers.get(rule) ?? new Matcher(rule.definition);
  matchers.set(rule, matcher);
  try {
    const found = firstUnexcused(matcher, subjects, budget);
    return found && { rule, matched: found.subject.texts[0] ?? "", captures: found.captures };
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    return { rule, matched: subjects[0]?.texts[0] ?? "", captures: undefined };
  }
}

function firstUnexcused(matcher: Matcher, subjects: readonly Subject[], budget: Budget) {
  const standing: { subject: Subject; captures: Captures }[] = [];
  const excused = new Set<string>();
  for (const subject of subjects) {
    const captures = matcher.match(subject, budget);
    if (!captures) continue;
    if (!matcher.hasExceptions) return { subject, captures };
    if (!matcher.excuses(subject, budget)) standing.push({ subject, captures });
    else if (subject.run) excused.add(subject.run.program);
  }
  // Text that matches in an excused command also matches in the whole line, and in a wrapper such as `sudo`.
  const isEcho = ({ run }: Subject) =>
    !run ||
    (!excused.has(run.program) && run.argv.some((word) => word.split(/[\s/]/).some((part) => excused.has(part))));
  const echoes = excused.size > 0 && matcher.readsText;
  return standing.find(({ subject }) => !(echoes && isEcho(subject)));
}
