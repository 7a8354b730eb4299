import type { Effect, PathEffect, RunEffect } from "../effects/effect.ts";
import { dirname, resolve } from "../paths/path.ts";
import type { Spellings } from "../patterns/path-glob.ts";
import { type Place, placeOf, spell } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Versions } from "./facts.ts";
import { inputTexts } from "./parameters.ts";
import type { Trigger } from "./rule.ts";

/** What is being decided: a tool call with its effects, a prompt, or the end of a turn. */
export interface Occasion {
  readonly on: "call" | "prompt" | "stop";
  readonly workspace: Workspace;
  /** The workspace as seen from another folder, which may lie in another worktree. */
  readonly enter: (folder: string) => Promise<Workspace>;
  readonly cwd: string;
  readonly effects: readonly Effect[];
  readonly input?: unknown;
  /** The whole text of a shell call, the prompt, or the agent's last message. */
  readonly text?: string | undefined;
}

/** One effect in the forms that conditions test. What does not apply to its kind is absent. */
export interface Subject {
  /** What `pattern` is tried on. The first is shown to people. */
  readonly texts: readonly string[];
  /** The folder whose checkout it concerns. */
  readonly folder: string;
  readonly effect?: Effect;
  /** The raw text of a shell call, as against one command in it. */
  readonly isWholeLine?: boolean;
  readonly run?: RunEffect;
  readonly file?: PathEffect;
  /** Set for a change that has already been made. */
  readonly versions?: Versions | undefined;
  readonly paths?: () => readonly Spellings[];
  readonly place?: Place;
  /** Whether a rule on a path below this one applies as well. */
  readonly coversContents?: boolean;
  /** What `content` is searched in, for anything but a file. */
  readonly contents?: () => readonly string[];
  readonly host?: string | undefined;
}

/** What one value of `on` watches. Paths are also spelled from `base`, where a nested settings file lies. */
export function subjectsOf(trigger: Trigger, occasion: Occasion, base: string): Subject[] {
  const { on, workspace, cwd: folder, effects, input, text } = occasion;
  const whole = text === undefined ? [] : [{ texts: [text], folder, contents: () => [text] }];
  if (on !== "call") return on === trigger ? whole : [];

  const subjects = effects.flatMap((effect): Subject | Subject[] => {
    if (!WATCHED[trigger]?.includes(effect.kind)) return [];
    if (effect.kind === "run") return runSubject(effect, workspace, base);
    if (effect.kind === "fetch") return { texts: [effect.url], folder, effect, host: hostOf(effect.url) };
    if (effect.kind === "tool")
      return { texts: [effect.tool], folder, effect, contents: once(() => inputTexts(input)) };
    return pathSubjects(effect, workspace, base);
  });
  return trigger === "bash" ? [...whole.map((line) => ({ ...line, isWholeLine: true })), ...subjects] : subjects;
}

const WATCHED: Partial<Record<Trigger, Effect["kind"][]>> = {
  read: ["read"],
  edit: ["write", "delete"],
  write: ["write", "delete"],
  delete: ["delete"],
  bash: ["run"],
  fetch: ["fetch"],
  tool: ["tool"],
};

function runSubject(run: RunEffect, workspace: Workspace, base: string): Subject {
  const { program, argv, operands } = run;
  // `git -C api commit` is also `git commit`.
  const subcommand = Math.max(1, argv.indexOf(operands[0] ?? "", 1));
  const plain = [program, ...argv.slice(1)].join(" ");
  return {
    texts: [...new Set([plain, run.source, [program, ...argv.slice(subcommand)].join(" ")])],
    folder: run.cwd,
    effect: run,
    run,
    paths: once(() => operands.map((word) => spell(resolve(run.cwd, word), workspace, base))),
    contents: once(() => [[argv.slice(1).join(" "), run.stdin ?? ""].join("\n")]),
  };
}

/** A link and its target are judged apart, so that an exception for one name does not excuse the other. */
export function pathSubjects(file: PathEffect, workspace: Workspace, base: string): Subject[] {
  const { kind, path, real, recursive } = file;
  const place = placeOf(file, workspace);
  // A search of the whole project, or a copy into it, is not aimed at any one folder.
  const coversContents = recursive && (kind === "delete" || !["root", "home", "project", "above"].includes(place));
  // What lies an unknown way below a folder may lie right in it.
  return [...new Set([path, real, real.replace("/…/", "/")])].map((name) => {
    const spellings = spell(name, workspace, base);
    const relatives = spellings.anchored.filter((form) => form.startsWith("./")).map((form) => form.slice(2));
    const texts = [...new Set([name, ...relatives])];
    return { texts, folder: dirname(real), effect: file, file, paths: () => [spellings], place, coversContents };
  });
}

function hostOf(url: string): string | undefined {
  const authority = /^(?:[a-z][a-z\d+.-]*:\/\/)?([^/\\?#]*)/i.exec(url)?.[1] ?? "";
  return authority
    .slice(authority.lastIndexOf("@") + 1)
    .replace(/\.?(?::\d*)?$/, "")
    .toLowerCase();
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
