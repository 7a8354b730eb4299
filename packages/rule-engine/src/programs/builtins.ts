import { either, variants } from "../effects/choices.ts";
import { derivedFrom, GAP, UNKNOWN } from "../effects/marks.ts";
import type { Call } from "../shell/call.ts";
import { withoutFirst } from "../shell/parameters.ts";
import type { Shell } from "../shell/shell.ts";
import type { Programs } from "./program.ts";

/** The array that holds the folders of `pushd`. */
const STACK = "DIRSTACK";

/** Commands that change the shell itself. */
export const BUILTINS: Programs = {
  cd: { options: "L P e", act: changeFolder },
  pushd: {
    act(call) {
      call.shell.set(STACK, call.cwd + GAP + (call.shell.get(STACK) ?? UNKNOWN));
      return changeFolder(call);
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
  ": true false test [ sleep wait readonly": { act: () => "" },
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
    act: ({ args, shell }) =>
      args.rest.length === 0
        ? shell.session.loaded
        : shell.load(args.rest.filter((word) => !/^\w+=/.test(word)).join()),
  },
  unset: {
    act({ args, shell }) {
      if (!args.has("-f")) for (const name of args.rest) shell.set(name, "");
      return undefined;
    },
  },
  set: {
    options: "o=",
    own: 0,
    act({ args, shell }) {
      if (args.has("--") || /^[^+]/.test(args.rest[0] ?? "")) shell.set("@", args.rest.join(GAP));
      return undefined;
    },
  },
  shift: {
    act({ args, shell }) {
      const words = shell.get("@");
      shell.set("@", words && withoutFirst(Number(args.rest[0] ?? 1), words, shell));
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
    act({ shell, name }) {
      shell.exited = name === "exit" || name === "return";
      return undefined;
    },
  },
  eval: { own: 0, act: (call) => call.scriptHere(call.args.rest.join(" ")) },
  "source .": { own: 0, act: source },
  trap: {
    own: 0,
    act: ({ args, shell }) => void shell.session.traps.set(args.rest.length > 1 ? (args.rest[0] ?? "") : "", shell),
  },
  // For `mkdir x && cd $_`
  mkdir: { act: ({ argv, shell }) => void shell.set("_", argv.at(-1)) },
  "command builtin": {
    options: "p v V",
    own: 0,
    act: (call) => (call.args.has("-v", "-V") ? `${call.args.rest[0]}\n` : call.runHere(call.args.rest)),
  },
};

/** The lines of a program's input that are not blank, or one unknown line. */
export function lines(stdin: string | undefined): string[] {
  return (stdin ?? UNKNOWN).split(/[\n\0]/).filter((line) => line.trim() !== "");
}

function source(call: Call): string {
  const [file = ""] = call.args.rest;
  call.shell.load(call.read([file]));
  return call.scriptHere(file.endsWith(".sh") ? call.takeProgram() : call.takeScript(file));
}

function changeFolder({ args, shell }: Call): undefined {
  const [folder] = args.rest;
  const remembered = folder === "-" ? "OLDPWD" : "HOME";
  shell.changeFolder(folder === undefined || folder === "-" ? latest(remembered, shell) : folder);
}

function latest(name: string, shell: Shell): string {
  return variants(shell.get(name) ?? UNKNOWN, shell.budget).at(-1) ?? UNKNOWN;
}

/** A loop's body is followed once, so each variable may hold its field of any line. */
function readLine({ args, shell, stdin }: Call): undefined {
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
