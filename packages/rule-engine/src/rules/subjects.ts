import type { Analysis, Effect, PathEffect, RunEffect, ToolCall } from "../effects/effect.ts";
import { resolve } from "../paths/path.ts";
import type { Spellings } from "../patterns/path-glob.ts";
import { placeOf, spell } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Place, Trigger } from "./rule.ts";

/** An effect in the forms that conditions test. What does not apply to its kind is absent. */
export interface Subject {
  /** What `pattern` is tried on. The first is shown to people. */
  readonly texts: readonly string[];
  /** The raw text of a shell call, as against one command in it. */
  readonly isWholeLine?: boolean;
  readonly run?: RunEffect;
  readonly paths?: () => readonly Spellings[];
  readonly place?: Place;
  readonly recursive?: boolean;
  /** Whether a rule on a path below this one applies as well. */
  readonly coversContents?: boolean;
  readonly content?: () => string | undefined;
  readonly host?: string | undefined;
}

/** What one value of `on` watches in a call. Paths are also spelled from `folder`, where a nested settings file lies. */
export function subjectsOf(
  trigger: Trigger,
  call: ToolCall,
  analysis: Analysis,
  workspace: Workspace,
  folder: string,
): Subject[] {
  const subjects = analysis.effects.flatMap((effect): Subject | Subject[] => {
    if (!WATCHED[trigger].includes(effect.kind)) return [];
    if (effect.kind === "run") return runSubject(effect, workspace, folder);
    if (effect.kind === "fetch") return { texts: [effect.url], host: hostOf(effect.url) };
    if (effect.kind === "tool") return { texts: [effect.tool], content: once(() => textsIn(call.input).join("\n")) };
    return pathSubjects(effect, workspace, folder);
  });
  const { command } = analysis;
  return trigger === "bash" && command !== undefined
    ? [{ texts: [command], isWholeLine: true, content: () => command }, ...subjects]
    : subjects;
}

const WATCHED: Record<Trigger, Effect["kind"][]> = {
  read: ["read"],
  edit: ["write", "delete"],
  write: ["write", "delete"],
  delete: ["delete"],
  bash: ["run"],
  fetch: ["fetch"],
  tool: ["tool"],
};

function runSubject(run: RunEffect, workspace: Workspace, folder: string): Subject {
  const { program, argv, operands } = run;
  // `git -C api commit` is also `git commit`.
  const subcommand = Math.max(1, argv.indexOf(operands[0] ?? "", 1));
  const plain = [program, ...argv.slice(1)].join(" ");
  return {
    texts: [...new Set([plain, run.source, [program, ...argv.slice(subcommand)].join(" ")])],
    run,
    paths: once(() => operands.map((word) => spell(resolve(run.cwd, word), workspace, folder))),
    content: once(() => [argv.slice(1).join(" "), run.stdin ?? ""].join("\n")),
  };
}

/** A link and its target are judged apart, so that an exception for one name does not excuse the other. */
function pathSubjects(effect: PathEffect, workspace: Workspace, folder: string): Subject[] {
  const { kind, path, real, recursive, content } = effect;
  const place = placeOf(effect, workspace);
  // A search of the whole project, or a copy into it, is not aimed at any one folder.
  const coversContents = recursive && (kind === "delete" || !["root", "home", "project", "above"].includes(place));
  // What lies an unknown way below a folder may lie right in it.
  return [...new Set([path, real, real.replace("/…/", "/")])].map((name) => {
    const spellings = spell(name, workspace, folder);
    const relatives = spellings.anchored.filter((form) => form.startsWith("./")).map((form) => form.slice(2));
    const texts = [...new Set([name, ...relatives])];
    return { texts, paths: () => [spellings], place, recursive, coversContents, content: () => content };
  });
}

function hostOf(url: string): string | undefined {
  const authority = /^(?:[a-z][a-z\d+.-]*:\/\/)?([^/\\?#]*)/i.exec(url)?.[1] ?? "";
  return authority
    .slice(authority.lastIndexOf("@") + 1)
    .replace(/\.?(?::\d*)?$/, "")
    .toLowerCase();
}

function textsIn(input: unknown): string[] {
  const values = [input];
  for (const value of values) {
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) values.push(inner);
  }
  return values.filter((value) => typeof value === "string");
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
