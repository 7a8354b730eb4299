import type { RunEffect } from "../effects/effect.ts";
import { literalFilter } from "../patterns/literals.ts";
import { mayLeadThrough } from "../patterns/path-glob.ts";
import { type Budget, CutShort, spend } from "../patterns/run.ts";
import type { FactReader } from "./facts.ts";
import { filesDeleted, looksAtOldText } from "./folders.ts";
import { Matcher } from "./matcher.ts";
import { unmetRequirements } from "./requirements.ts";
import { listOf, type Rule, type Trigger } from "./rule.ts";
import { type Occasion, type Subject, subjectsOf } from "./subjects.ts";
import type { Context, Result } from "./test.ts";

/** A second or two of matching. A usual call takes a few hundred steps. */
export const newBudget = (): Budget => ({ steps: 100_000_000 });

export interface Hit {
  readonly rule: Rule;
  readonly subject: Subject;
  /** `undefined` when a fact could not be had. */
  readonly result: Result;
  /** A sentence for each requirement that is not met. */
  readonly unmet?: readonly string[];
  /** The budget ended before the rule was decided. */
  readonly cutShort?: true;
}

/** Each rule that fires, with the first effect that it fires on. */
export async function findHits(rules: readonly Rule[], occasion: Occasion, facts: FactReader): Promise<Hit[]> {
  const budget = newBudget();
  const groups = new Map<string, Partial<Record<Trigger, Group>>>();
  const groupOf = (trigger: Trigger, base: string): Group => {
    const byTrigger = groups.get(base) ?? {};
    if (!groups.has(base)) groups.set(base, byTrigger);
    byTrigger[trigger] ??= toGroup(subjectsOf(trigger, occasion, base));
    return byTrigger[trigger];
  };

  const deletes = occasion.effects.some(({ kind }) => kind === "delete");
  const hits: Hit[] = [];
  for (const rule of rules) {
    let subjects: readonly Subject[] = NONE;
    for (const trigger of listOf(rule.definition.on)) {
      const group = groupOf(trigger, rule.folder);
      if (group.subjects.length > 0 && mayFire(rule, group)) subjects = subjects.concat(group.subjects);
      if (deletes && group.subjects.some(({ file }) => file?.kind === "delete") && looksAtOldText(rule.definition))
        subjects = subjects.concat(await filesDeleted(occasion, facts, rule.folder));
    }
    const hit =
      subjects !== NONE && (await hitOf(rule, subjects, { ...occasion, budget, facts, rules, base: rule.folder }));
    if (hit) hits.push(hit);
  }
  return hits;
}

const NONE: readonly Subject[] = [];
const matchers = new WeakMap<Rule, Matcher>();

interface Group {
  readonly subjects: readonly Subject[];
  readonly contains: (literal: string) => boolean;
  /** Each spelling, in upper case, of the folders whose contents the call reaches. */
  readonly folders: readonly string[];
}

function toGroup(subjects: readonly Subject[]): Group {
  const texts = new Set<string>();
  const folders = new Set<string>();
  for (const subject of subjects) {
    for (const text of subject.texts) texts.add(text);
    for (const operand of subject.run?.operands ?? []) texts.add(operand);
    for (const path of (subject.file && subject.paths?.()[0]?.anchored) || []) {
      texts.add(path);
      if (subject.coversContents) folders.add(path.toUpperCase());
    }
  }
  return { subjects, contains: literalFilter([...texts].join("\n")), folders: [...folders] };
}

function mayFire({ literals, starts }: Rule, { contains, folders }: Group): boolean {
  return literals.some(contains) || folders.some((folder) => starts.some((start) => mayLeadThrough(start, folder)));
}

async function hitOf(rule: Rule, subjects: readonly Subject[], context: Context): Promise<Hit | undefined> {
  const { name, when, once, requires } = rule.definition;
  const matcher = matchers.get(rule) ?? new Matcher({ ...rule.definition, ...when });
  matchers.set(rule, matcher);
  try {
    const found = await context.facts.settle(() => unexcused(matcher, subjects, context));
    if (found.length === 0 || (once && (await context.facts.get("hasFired", name)))) return undefined;
    for (const { subject, result } of [
      ...found.filter(({ result }) => result),
      ...found.filter(({ result }) => !result),
    ]) {
      if (!requires) return { rule, subject, result };
      // The commands in a line are judged each in its place, after those that come before it.
      if (subject.isWholeLine && found.some((other) => other.subject.run)) continue;
      const unmet = await unmetRequirements(requires, subject, context);
      if (unmet.length > 0) return { rule, subject, result, unmet };
    }
    return undefined;
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    return subjects[0] && { rule, subject: subjects[0], result: true, cutShort: true };
  }
}

function unexcused(matcher: Matcher, subjects: readonly Subject[], context: Context) {
  const { wanted } = context.facts;
  const standing: Pick<Hit, "subject" | "result">[] = [];
  const excused: RunEffect[] = [];
  for (const subject of subjects) {
    const before = wanted.length;
    const result = (matcher.readsText || !subject.isWholeLine) && matcher.match(subject, context);
    if (result === false) continue;
    const isExcused = matcher.excuses(subject, context);
    // The cheapest fact comes first, and may make the others needless.
    wanted.splice(isExcused ? before : before + 1);
    if (!isExcused) standing.push({ subject, result });
    else if (subject.run && matcher.readsText) excused.push(subject.run);
  }
  return standing.filter(({ subject }) => !excused.some((run) => encloses(subject, run, context.budget)));
}

/** Text that matches in an excused command also matches in the whole line, and in a wrapper such as `sudo`. */
function encloses({ isWholeLine, run, texts }: Subject, excused: RunEffect, budget: Budget): boolean {
  spend(budget, 4);
  return isWholeLine || (run?.program !== excused.program && texts.some((text) => text.includes(excused.source)));
}
