import { either, variants, withoutFirst } from "../effects/choices.ts";
import { oneOf, plus } from "../effects/flow.ts";
import { locate } from "../effects/locate.ts";
import { derivedFrom, GAP, noteIndexes, noteValues, STATUS, UNKNOWN, UNSET } from "../effects/placeholders.ts";
import { normalize } from "../paths/path.ts";
import type { Process } from "./process.ts";
import type { Programs } from "./program.ts";
import type { Shell } from "./shell.ts";

/** The array with the folders of `pushd`. */
const STACK = "DIRSTACK";

/** Commands that change the shell itself. */
export const BUILTINS: Programs = {
  cd: { options: "L P e", act: changeFolder },
  pushd: {
    act(proc) {
      proc.shell.set(STACK, proc.cwd + GAP + (proc.shell.get(STACK) ?? UNKNOWN));
      return changeFolder(proc);
    },
  },
  popd: {
    act({ shell }) {
      const [top = UNKNOWN, ...others] = latest(STACK, shell).split(GAP);
      shell.changeFolder(top);
      shell.set(STACK, others.join(GAP) || UNKNOWN);
      return undefined;
    },
  },
  ": true sleep wait readonly": { act: () => "" },
  false: {
    forwardsStatus: true,
    act({ recorder: { flow } }) {
      flow.outcome = { failed: flow.known };
      return "";
    },
  },
  "test [": { forwardsStatus: true, act: ({ argv, shell }) => test(argv.slice(1), shell) },
  local: {
    act({ args, shell }) {
      for (const word of args.rest) shell.locals.push(word.replace(/=.*/s, ""));
      return undefined;
    },
  },
  alias: {
    act({ args, shell }) {
      for (const [, name, text] of args.rest.map((word) => /^([^=]+)=(.*)/s.exec(word) ?? []))
        shell.set(`alias ${name}`, text);
      return undefined;
    },
  },
  "export declare typeset": {
    act({ name, args, shell }) {
      if (args.rest.length === 0) return shell.session.loaded;
      for (const [variable = ""] of name === "export" || args.has("-x") ? args.rest.map((word) => word.split("=")) : [])
        shell.export(variable, args.has("-n") ? undefined : (shell.get(variable) ?? UNKNOWN));
      return shell.load(args.rest.filter((word) => !/^\w+=/.test(word)).join());
    },
  },
  unset: {
    act({ args, shell }) {
      for (const name of args.has("-f") ? [] : args.rest) {
        shell.set(name, "");
        if (shell.env) shell.export(name, undefined);
      }
      return undefined;
    },
  },
  set: {
    options: "o=",
    own: 0,
    act({ argv, args, shell, recorder: { flow } }) {
      flow.options = shellOptions(argv, flow.options);
      if (args.has("--") || /^[^+]/.test(args.rest[0] ?? "")) shell.set("@", args.rest.join(GAP));
      return undefined;
    },
  },
  shift: {
    act({ args, shell }) {
      const words = shell.get("@");
      shell.set("@", words && withoutFirst(Number(args.rest[0] ?? 1), words, shell.budget));
      return undefined;
    },
  },
  read: { options: "r s a= d= n= N= p= t= u= i=", act: readLine },
  "mapfile readarray": {
    options: "t d= n= O= s= u=",
    act({ args, shell, stdin }) {
      shell.set(args.rest[0] ?? "MAPFILE", lines(stdin).join(GAP));
      return undefined;
    },
  },
  "exit return continue break": {
    forwardsStatus: true,
    act: ({ name, args, shell }) => leave(name, args.rest[0], shell),
  },
  eval: { own: 0, forwardsStatus: true, act: (proc) => proc.scriptHere(proc.args.rest.join(" ")) },
  "source .": { own: 0, act: source },
  trap: {
    own: 0,
    act: ({ args, shell }) => void shell.session.traps.set(args.rest.length > 1 ? (args.rest[0] ?? "") : "", shell),
  },
  // For `mkdir x && cd $_`
  mkdir: { act: ({ argv, shell }) => void shell.set("_", argv.at(-1)) },
  "command builtin": {
    options: "p v V",
    forwardsStatus: true,
    own: 0,
    act: (proc) => (proc.args.has("-v", "-V") ? `${proc.args.rest[0]}\n` : proc.runHere(proc.args.rest)),
  },
};

/** The lines of a program's input that are not blank, or one unknown line. */
export function lines(stdin: string | undefined): string[] {
  return (stdin ?? UNKNOWN).split(/[\n\0]/).filter((line) => line.trim() !== "");
}

const OPTION_LETTERS = new Map(Object.entries({ e: "errexit", u: "nounset" }));

/** The options that are on after `set -eu +o pipefail`, or after the same words given to a shell. */
export function shellOptions(argv: readonly string[], before: readonly string[] = []): string[] {
  const options = new Set(before);
  for (const [index, word] of argv.entries()) {
    if (word === "--") break;
    for (const letter of /^[-+][a-z]+$/i.test(word) ? word : "") {
      const name = letter === "o" ? argv[index + 1] : OPTION_LETTERS.get(letter);
      if (name && /^(?:errexit|nounset|pipefail)$/.test(name)) options[word.startsWith("-") ? "add" : "delete"](name);
    }
  }
  return [...options];
}

/** Follows `test`. A variable that a script tests is not empty by accident, and a failed `-f` means a missing file. */
export function test(words: readonly string[], shell: Shell): undefined {
  for (const name of noteValues(UNSET, words.join())) shell.set(name, UNKNOWN);
  const isNegated = words[0] === "!";
  const [operator = "", path, ...more] = words.slice(isNegated ? 1 : 0).filter((word) => word !== "]");
  if (path && more.length === 0 && /^-[efs]$/.test(operator)) failsIfMissing(path, shell, isNegated);
}

export function failsIfMissing(word: string, shell: Shell, isNegated = false): void {
  const { flow } = shell.recorder;
  const missing = plus(flow.known, normalize(locate(word, shell)));
  flow.outcome = isNegated ? { ok: missing, failed: flow.known } : { ok: flow.known, failed: missing };
}

/** Follows `exit`, `return`, `break` or `continue`. Without a code, the last status is passed on. */
export function leave(name: string, code: string | undefined, shell: Shell): undefined {
  const { flow } = shell.recorder;
  const { known, last } = flow;
  const saved = code === undefined ? last : shell.session.statuses[noteIndexes(STATUS, code)[0] ?? -1];
  const outcome = saved ?? oneOf({ failed: known }, /^[1-9]\d?$/.test(code ?? "") ? {} : { ok: known });
  shell.exited = name === "exit" || name === "return";
  if (name === "exit" || name === "return") flow.leave(name, known ? outcome : {});
  else flow.outcome = {};
}

function source(proc: Process): string {
  const [file = ""] = proc.args.rest;
  proc.shell.load(proc.read([file]));
  return proc.scriptHere(file.endsWith(".sh") ? proc.takeProgram() : proc.takeScript(file));
}

function changeFolder({ args, shell }: Process): undefined {
  const [folder] = args.rest;
  const remembered = folder === "-" ? "OLDPWD" : "HOME";
  shell.changeFolder(folder === undefined || folder === "-" ? latest(remembered, shell) : folder);
}

function latest(name: string, shell: Shell): string {
  return variants(shell.get(name) ?? UNKNOWN, shell.budget).at(-1) ?? UNKNOWN;
}

/** A loop's body is followed once, so each variable may have its field of any line. */
function readLine({ args, shell, stdin }: Process): undefined {
  const names = args.rest.length > 0 ? args.rest : ["REPLY"];
  const separator = shell.get("IFS")?.charAt(0).trim() || undefined;
  const input = args.has("-u") ? shell.get(`&${args.last("-u")}`) : stdin;
  const rows = lines(input).map((line) => line.trim().split(separator ?? /[ \t]+/));
  const array = args.last("-a");
  if (array) shell.set(array, rows.flat().join(GAP));
  for (const [index, name] of names.entries()) {
    shell.budget.spend(input?.length ?? 0);
    const end = index === names.length - 1 ? undefined : index + 1;
    const values = rows.map(
      (fields) => fields.slice(index, end).join(separator ?? " ") || derivedFrom(fields.join("")),
    );
    shell.set(name, either(values, shell.budget) || UNKNOWN);
  }
}
