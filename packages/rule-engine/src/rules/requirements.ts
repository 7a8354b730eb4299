import type { Effect, RunEffect } from "../effects/effect.ts";
import { relative } from "../paths/path.ts";
import { hash } from "../text.ts";
import { isInProject } from "../workspace/places.ts";
import { onlyMakesBranch } from "./branch.ts";
import { compile, Matcher } from "./matcher.ts";
import { changedPaths, pathFilter } from "./paths.ts";
import { type Conditions, listOf, type OneOrMore, type Requirement, type Trigger } from "./rule.ts";
import { type Subject, subjectsOf } from "./subjects.ts";
import type { Context } from "./test.ts";

/** A call that a requirement asks for. */
export interface RequiredCall {
  /** The same for every rule that asks for this call. */
  readonly key: string;
  readonly on: Trigger;
  readonly conditions: Conditions;
  /** Whether a change to the project's files makes it due again. */
  readonly expires: boolean;
  readonly fails: boolean;
  readonly readOnly: boolean;
}

function requiredCalls(requirement: Requirement, base: string): RequiredCall[] {
  const { since, anytime, fails = false, readOnly = false, changed, read, tool, parameters, ...run } = requirement;
  const call = (on: Trigger, conditions: Conditions, expires: boolean) => {
    const fields = { on, conditions, expires, fails, readOnly };
    return [{ key: hash(JSON.stringify([fields, base])), ...fields }];
  };
  const unless = [...listOf(run.unless), { flags: ["--help", "--version"] }];
  return [
    ...(run.command ? call("bash", { ...run, unless }, !anytime) : []),
    ...(read ? call("read", { path: read }, false) : []),
    ...(tool ? call("tool", { pattern: tool, parameters }, since !== undefined) : []),
  ];
}

/** The effects of the call being decided that are the required call, each with the root of its checkout. */
async function findRequired({ on, conditions }: RequiredCall, context: Context) {
  const matcher = new Matcher(conditions, true);
  const found: { index: number; root: string }[] = [];
  for (const subject of subjectsOf(on, context, context.base)) {
    const { effect, run } = subject;
    if (!effect || !(await context.facts.settle(() => matcher.matchUnexcused(subject, context)))) continue;
    const workspace = await workspaceOf(subject, context);
    // The tests of another project say nothing about this one.
    const isElsewhere = run && !run.remote && !run.cwd.includes("…") && !isInProject(run.cwd, workspace);
    if (!isElsewhere) found.push({ index: context.effects.indexOf(effect), root: workspace.root });
  }
  return found;
}

/** Each effect of the call being decided that any rule requires. */
export async function allRequired(context: Context) {
  const found: { call: RequiredCall; index: number; root: string }[] = [];
  for (const { definition, folder: base } of context.rules) {
    for (const call of listOf(definition.requires).flatMap((requirement) => requiredCalls(requirement, base))) {
      for (const place of await findRequired(call, { ...context, base })) found.push({ call, ...place });
    }
  }
  return found;
}

/**
 * The files that these effects change, and the first of them that may change files which no effect names. Commands that
 * a rule requires are left out, or two formatters could never both be met in one call.
 */
export async function changesBy(among: readonly Effect[], context: Context) {
  const { effects } = context;
  const required = among.some(({ kind }) => kind === "run") ? await allRequired(context) : [];
  const sources = new Set(required.flatMap(({ index }) => sourceOf(effects[index]) ?? []));
  const others = among.filter((effect) => !sources.has(sourceOf(causeOf(effect, effects)) ?? ""));
  const writer = others.find(
    (run): run is RunEffect => run.kind === "run" && run.opaque === true && !run.remote && !onlyMakesBranch(run),
  );
  return { paths: changedPaths(others), writer };
}

const causeOf = (effect: Effect, effects: readonly Effect[]) => ("run" in effect ? effects[effect.run ?? -1] : effect);

/** A wrapper and the command that it wraps have one source. */
export const sourceOf = (effect: Effect | undefined) => (effect?.kind === "run" ? effect.source : undefined);

/** A sentence for each requirement that is not met at the point of the call where `subject` happens. */
export async function unmetRequirements(all: OneOrMore<Requirement>, subject: Subject, context: Context) {
  const unmet: string[] = [];
  for (const requirement of listOf(all)) {
    const { changed } = requirement;
    for (const call of requiredCalls(requirement, context.base)) {
      const reason = await whyDue(call, requirement, subject, context);
      if (reason) unmet.push(reason);
    }
    if (changed && !(await context.facts.settle(() => compile({ changed })(subject, context)))) {
      unmet.push(`Nothing that matches ${either(changed)} has changed in this session.`);
    }
  }
  return unmet;
}

async function whyDue(call: RequiredCall, requirement: Requirement, subject: Subject, context: Context) {
  const { effects, facts } = context;
  const workspace = await workspaceOf(subject, context);
  const name = nameOf(call.conditions);
  const counts = requirement.since ? pathFilter(requirement.since) : (path: string) => isInProject(path, workspace);
  const staleBy = (paths: readonly string[], passed: string) => {
    const [first, ...more] = call.expires
      ? [...new Set(paths)].filter((path) => counts(path, { ...context, workspace }))
      : [];
    const others = more.length > 0 ? ` and ${more.length} more` : "";
    return first && `${name} ${passed} ${relative(workspace.root, first, workspace.caseSensitive) ?? first}${others}`;
  };

  const at = subject.effect ? effects.indexOf(subject.effect) : 0;
  const earlier = (await findRequired(call, context)).filter(
    ({ index, root }) => index < at && root === workspace.root,
  );
  const succeeded = succeededBefore(subject.run ?? effects[subject.file?.run ?? -1], effects);
  const proof = earlier.findLast(({ index }) => !call.fails && succeeded.has(index));
  const own = sourceOf(subject.effect && causeOf(subject.effect, effects));
  const between = (proof ? effectsAfter(proof.index, effects.slice(0, at)) : effects.slice(0, at)).filter(
    (effect) => call.expires && (effect.kind !== "run" || effect.source !== own),
  );
  const { paths, writer } = await changesBy(between, context);
  const doubt =
    writer && `\`${writer.source.slice(0, 80)}\` may change files after ${name}. Run it in a call of its own.`;
  if (proof) {
    const stale = staleBy(paths, "runs before this call changes");
    return stale ? `${stale}.` : doubt;
  }

  const last = await facts.get("lastAttempt", `${call.key} ${workspace.root}`);
  const changes = last?.changedSince && (call.expires ? await last.changedSince() : []);
  const stale = changes && staleBy([...changes, ...paths], `last ${call.fails ? "failed" : "passed"} before`);
  if (changes && !stale) return doubt;
  if (call.fails) return stale ? `${stale} changed.` : `${name} has not been seen to fail. Run it by itself.`;
  if (earlier.length > 0 && call.on === "bash") return `This call would go on even if ${name} failed. ${HOW_TO_RUN}`;
  if (last?.outcome === "passed" && stale) return `${stale} changed.`;
  if (last?.outcome === "none") return `${name} has not ${PAST[call.on] ?? "run"} in this session.`;
  return `${name} ${last ? OUTCOMES[last.outcome] : "is not known to have passed."}`;
}

const HOW_TO_RUN = "Run it by itself or before &&, with no pipe, || or ; after it.";
const PAST: Partial<Record<Trigger, string>> = { read: "been read", tool: "been called" };
const OUTCOMES = {
  unclear: "last ran in a call that failed. Run it by itself.",
  failed: "failed when it last ran.",
  hidden: `last ran in a way that hides a failure. ${HOW_TO_RUN}`,
  running: "has not been seen to end yet. Wait for it, or run it in the foreground.",
  passed: "passed, but what has changed since cannot be told.",
};

/** What follows the run at this index, less what that run does itself. */
export const effectsAfter = (index: number, effects: readonly Effect[]): Effect[] =>
  effects.slice(index + 1).filter((effect) => !("run" in effect && effect.run === index));

/** The indexes of all the runs that have succeeded whenever this one starts. */
function succeededBefore(effect: Effect | undefined, effects: readonly Effect[]): Set<number> {
  const after = (run: Effect | undefined) => (run?.kind === "run" ? (run.after ?? []) : []);
  const indexes = new Set(after(effect));
  for (const index of indexes) for (const earlier of after(effects[index])) indexes.add(earlier);
  return indexes;
}

const workspaceOf = ({ folder }: Subject, { workspace, enter }: Context) =>
  folder.includes("…") ? workspace : enter(folder);

/** The required call as the agent would have to make it. */
function nameOf({ command, flags, args, env, cwd, path, pattern, parameters }: Conditions): string {
  const parts = [
    either(command ?? path ?? pattern ?? []),
    ...[flags, args, env].map((words) => words && `with ${either(words)}`),
    cwd && `in ${either(cwd)}`,
    parameters && `with ${JSON.stringify(parameters)}`,
  ];
  return parts.filter(Boolean).join(" ");
}

const either = (names: OneOrMore<string | object>) =>
  listOf(names)
    .map((name) => `\`${typeof name === "string" ? name : JSON.stringify(name)}\``)
    .join(" or ");
