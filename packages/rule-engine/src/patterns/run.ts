import { codePointBefore } from "./escapes.ts";
import type { Program, Step } from "./program.ts";

/** Branches that wait take memory. */
const MAX_WAITING = 3_000_000;

/** The work that all patterns may still do for one decision. */
export interface Budget {
  steps: number;
}

/** Thrown when the budget ends before the answer is known. */
export class CutShort extends Error {}

/**
 * Runs a program by backtracking, but takes each fork at each place only once, so time is linear in the text.
 * Returns where the groups start and end in the first match whose end `accepts` takes.
 */
export function run(
  program: Program,
  text: string,
  budget: Budget,
  accepts: (end: number) => boolean,
  from = 0,
): number[] | undefined {
  const { backward, forks } = program;
  const wordsPerFork = (text.length >>> 5) + 1;
  spend(budget, forks * wordsPerFork * 2);
  const taken = new Int32Array(forks * wordsPerFork);
  const looks = new Map<Program, Uint8Array>();
  const untried: { step: Step; position: number; saved: Saved | undefined }[] = [];
  let step: Step | undefined = program.start;
  let position = backward ? text.length : from;
  let saved: Saved | undefined;

  for (;;) {
    spend(budget, 1);
    if (!step) {
      const branch = untried.pop();
      if (!branch) return undefined;
      ({ step, position, saved } = branch);
    }
    switch (step.kind) {
      case "character": {
        const code = backward ? position > 0 && codePointBefore(text, position) : (text.codePointAt(position) ?? false);
        step = code !== false && step.test(code) ? step.next : undefined;
        position += (backward ? -1 : 1) * (code && code > 0xffff ? 2 : 1);
        break;
      }
      case "fork": {
        const word: number = step.id * wordsPerFork + (position >>> 5);
        const before: number = taken[word] ?? 0;
        taken[word] = before | (1 << position);
        const isNew: boolean = taken[word] !== before;
        if (isNew && canStart(step.second, text, position, backward)) {
          const waiting = untried.push({ step: step.second, position, saved });
          spend(budget, waiting > MAX_WAITING ? Infinity : 1);
        }
        step = isNew ? step.first : undefined;
        break;
      }
      case "anchor":
        step = step.test(text, position) ? step.next : undefined;
        break;
      case "look": {
        const ends: Uint8Array = looks.get(step.program) ?? endsOf(step.program, text, budget);
        looks.set(step.program, ends);
        step = Boolean(ends[position]) !== step.negated ? step.next : undefined;
        break;
      }
      case "save":
        spend(budget, 4);
        saved = { slot: step.slot, position, earlier: saved };
        step = step.next;
        break;
      case "accept":
        if (accepts(position)) return slotsOf(saved);
        step = undefined;
    }
  }
}

export function spend(budget: Budget, steps: number): void {
  budget.steps -= steps;
  if (budget.steps < 0) throw new CutShort();
}

interface Saved {
  slot: number;
  position: number;
  earlier: Saved | undefined;
}

/** Spares `.*word` from keeping a branch for every character that it passes. */
function canStart(branch: Step, text: string, position: number, backward: boolean): boolean {
  const step = branch.kind === "save" ? branch.next : branch;
  if (step.kind === "anchor") return step.test(text, position);
  if (step.kind !== "character" || backward) return true;
  return position < text.length && step.test(text.codePointAt(position) ?? 0);
}

function endsOf(program: Program, text: string, budget: Budget): Uint8Array {
  const ends = new Uint8Array(text.length + 1);
  run(program, text, budget, (end) => {
    ends[end] = 1;
    return false;
  });
  return ends;
}

function slotsOf(last: Saved | undefined): number[] {
  const slots: number[] = [];
  for (let saved = last; saved; saved = saved.earlier) slots[saved.slot] ??= saved.position;
  return slots;
}
