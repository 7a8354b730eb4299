import type { Analysis, RunEffect, ToolCall } from "../effects/effect.ts";
import { literalFilter } from "../patterns/literals.ts";
import { mayLeadThrough } from "../patterns/path-glob.ts";
import type { Captures } from "../patterns/regex.ts";
import { type Budget, CutShort, spend } from "../patterns/run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Matcher } from "./matcher.ts";
import { listOf, type Rule, type Trigger } from "./rule.ts";
import { type Subject, subjectsOf } from "./subjects.ts";

/** A second or two of matching. A usual call takes a few hundred steps. */
const STEPS_PER_CALL = 100_000_000;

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
      const group = groupOf(trigger, rule.folder);
      const hit = group.subjects.length > 0 && mayFire(rule, group) && firstHit(rule, group.subjects, budget);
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
  readonly holds: (literal: string) => boolean;
  /** Each spelling, in upper case, of the folders whose contents the call reaches. */
  readonly folders: readonly string[];
}

function toGroup(subjects: readonly Subject[]): Group {
  const texts = new Set<string>();
  const folders = new Set<string>();
  for (const subject of subjects) {
    for (const text of subject.texts) texts.add(text);
    for (const operand of subject.run?.operands ?? []) texts.add(operand);
    for (const path of (subject.place && subject.paths?.()[0]?.anchored) || []) {
      texts.add(path);
      if (subject.coversContents) folders.add(path.toUpperCase());
    }
  }
  return { subjects, holds: literalFilter([...texts].join("\n")), folders: [...folders] };
}

function mayFire({ literals, starts }: Rule, { holds, folders }: Group): boolean {
  return literals.some(holds) || folders.some((folder) => starts.some((start) => mayLeadThrough(start, folder)));
}

function firstHit(rule: Rule, subjects: readonly Subject[], budget: Budget): Hit | undefined {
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
  const excused: RunEffect[] = [];
  for (const subject of subjects) {
    const captures = (matcher.readsText || !subject.isWholeLine) && matcher.match(subject, budget);
    if (!captures) continue;
    if (!matcher.hasExceptions) return { subject, captures };
    if (!matcher.excuses(subject, budget)) standing.push({ subject, captures });
    else if (subject.run && matcher.readsText) excused.push(subject.run);
  }
  return standing.find(({ subject }) => !excused.some((run) => encloses(subject, run, budget)));
}

/** Text that matches in an excused command also matches in the whole line, and in a wrapper such as `sudo`. */
function encloses({ isWholeLine, run, texts }: Subject, excused: RunEffect, budget: Budget): boolean {
  spend(budget, 4);
  return isWholeLine || (run?.program !== excused.program && texts.some((text) => text.includes(excused.source)));
}
