import { derivedFrom, GAP, isLiteral, UNKNOWN } from "../effects/placeholders.ts";
import { invoke } from "../programs/invoke.ts";
import type { Shell } from "../programs/shell.ts";
import { captured, itemsOf, toPath } from "./values.ts";
import { environmentVariable } from "./variables.ts";

/** A call of a method, named with its class if it is static: `io.file.delete`. */
interface Method {
  readonly name: string;
  /** The value that it is called on. */
  readonly self: string;
  readonly args: readonly string[];
  readonly shell: Shell;
}

const pathsIn = (value: string | undefined, shell: Shell) =>
  itemsOf(value ?? "", shell).flatMap((item) => toPath(item, shell));

const run = (command: readonly string[], values: readonly (string | undefined)[], shell: Shell) =>
  captured(invoke([...command, "--", ...values.flatMap((value) => pathsIn(value, shell))], shell.fork(), undefined));

const remove = (path: string | undefined, recursive: string | undefined, shell: Shell) =>
  run(recursive === "True" ? ["rm", "-r"] : ["rm"], [path], shell);

const METHODS: readonly (readonly [RegExp, (method: Method) => string])[] = [
  [/^io\.(?:file\.(?:read|opentext)|streamreader\.new)/, ({ args, shell }) => run(["cat"], [args[0]], shell)],
  [/^io\.file\.(?:write|append)/, write],
  [/^io\.(?:file|directory)\.delete$/, ({ args, shell }) => remove(args[0], args[1], shell)],
  [/^\.delete$/, ({ self, args, shell }) => remove(self, args[0], shell)],
  [
    /^io\.(?:file|directory)\.move$/,
    ({ args, shell }) => run(args[2] === "True" ? ["mv"] : ["mv", "-n"], args.slice(0, 2), shell),
  ],
  [/^io\.file\.copy$/, ({ args, shell }) => run(args[2] === "True" ? ["cp"] : ["cp", "-n"], args.slice(0, 2), shell)],
  [/^io\.path\.(?:combine|join|getfullpath)$/, ({ args }) => args.join("/")],
  [
    /^io\.path\.gettemp(?:path|filename)$/,
    ({ name, shell }) => `${shell.get("TEMP") ?? UNKNOWN}/${name.endsWith("path") ? "" : UNKNOWN}`,
  ],
  [/^environment\.getenvironmentvariable$/, ({ args, shell }) => environmentVariable(args[0] ?? "", shell)],
  [/^environment\.getfolderpath$/, knownFolder],
  [
    /^\.download(?:string|data|file)$/,
    ({ args: [url = "", path], shell }) =>
      captured(invoke(["curl", url, ...pathsIn(path, shell).flatMap((file) => ["-o", file])], shell.fork(), undefined)),
  ],
  [/^\.(?:trim\w*|tostring)$/, ({ self }) => self],
  [/^\.replace$/, ({ self, args: [old = "", added = ""] }) => replaced(self, old, added)],
  [/^\.(?:contains\w*|startswith|endswith|equals|indexof)$/, () => UNKNOWN],
];

/** Follows a method of .NET. One that is not known gives something made from what it is given. */
export function callMethod(method: Method): string {
  const known = METHODS.find(([names]) => names.test(method.name))?.[1];
  method.shell.recorder.mayWrite ||=
    !known && !/^(?:math|string|regex|convert|datetime|io\.path)\.|^\.(?:split|substring|to\w+)$/.test(method.name);
  return known ? known(method) : derivedFrom([method.self, ...method.args].join());
}

export function replaced(text: string, old: string, added: string): string {
  return isLiteral(text + old) && text.length < 4096 && old
    ? text.split(old).join(added)
    : derivedFrom(text) + added + UNKNOWN;
}

function write({ name, args: [target, text = UNKNOWN], shell }: Method): string {
  const content = text.replaceAll(GAP, "\n");
  for (const path of pathsIn(target, shell)) {
    const change = name.includes("append")
      ? "append"
      : shell.recorder.isMadeFrom(content, path, shell)
        ? "edit"
        : undefined;
    shell.recorder.write(path, shell, { content, change });
  }
  return "";
}

function knownFolder({ args: [name = ""], shell }: Method): string {
  const { home } = shell.recorder.workspace;
  if (/^UserProfile$/i.test(name)) return home;
  return /^(?:Desktop|My\w+)$/.test(name) ? `${home}/${name.replace("My", "")}` : UNKNOWN;
}
