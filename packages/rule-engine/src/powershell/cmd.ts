import { ANY, display, SOME } from "../effects/placeholders.ts";
import { selectedBy } from "../effects/wildcards.ts";
import { basename, dirname, resolve } from "../paths/path.ts";
import { invoke } from "../programs/invoke.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { toPath, withWildcards } from "./values.ts";
import { environmentVariable, setVariable } from "./variables.ts";

/** The words of a Windows command line, without their quotes. */
export const splitWords = (line: string): string[] =>
  (line.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ""));

/** Each gives the Unix command that does the same, from the paths and a test for switches such as `/s`. */
type Equivalent = (paths: string[], has: (name: string) => boolean, shell: Shell) => string[];

const removeFolder: Equivalent = (paths, has) => [...(has("s") ? ["rm", "-r"] : ["rmdir"]), "--", ...paths];

/** Given a folder, it deletes the files in it. With `/s`, it does so at every depth. */
const removeFiles: Equivalent = (paths, has, { recorder, cwd }) => [
  ...["rm", "--"],
  ...paths.map((path) => {
    const isFolder = recorder.lookups.stat(resolve(cwd, path))?.kind === "dir";
    const [folder, name] = isFolder ? [path, "*"] : [path.includes("/") ? dirname(path) : ".", display(basename(path))];
    return has("s") ? selectedBy(folder, name) : isFolder ? `${path}/${ANY}` : path;
  }),
];

const PROGRAMS: Readonly<Record<string, Equivalent>> = {
  robocopy: ([source, target], has) => [
    ...["rsync", has("l") ? "-an" : "-a", ...(has("mir") || has("purge") ? ["--delete"] : [])],
    ...[`${source}/`, `${target}/`],
  ],
  xcopy: (paths) => ["cp", "-r", "--", ...paths],
  findstr: ([pattern = "", ...paths]) => ["grep", "-e", pattern, "--", ...paths],
};

const BUILTINS: Readonly<Record<string, Equivalent>> = {
  rd: removeFolder,
  rmdir: removeFolder,
  del: removeFiles,
  erase: removeFiles,
  type: (paths) => ["cat", "--", ...paths],
  copy: (paths) => ["cp", "--", ...paths],
  move: (paths) => ["mv", "--", ...paths],
  ren: (paths) => ["mv", "-n", "--", ...paths],
  cd: (paths) => (paths.length > 0 ? ["cd", paths.join(" ")] : ["pwd"]),
  dir: () => ["ls"],
};

/** Follows a program, which may be one of those that Windows has in place of Unix's. */
export function runWindowsProgram(argv: readonly string[], shell: Shell, stdin: Stdin, table = PROGRAMS): string {
  const name = argv[0]?.toLowerCase().replace(/\.exe$/, "") ?? "";
  const equivalent = Object.hasOwn(table, name) && table[name];
  if (!equivalent) return invoke(argv, shell, stdin);
  const isSwitch = (word: string) => /^(?:\/[a-z?-]{1,5}(?::\S*)?)+$/i.test(word);
  const switches = argv.filter(isSwitch).join("").toLowerCase().split("/");
  const paths = argv.slice(1).flatMap((word) => (isSwitch(word) ? [] : toPath(word, shell)));
  const patterns = paths.map((path) => withWildcards(path.replace(/\*\.\*$/, "*"), shell, true));
  return invoke(
    equivalent(patterns, (letter) => switches.includes(letter), shell),
    shell,
    stdin,
  );
}

/** Follows a command line of cmd.exe. */
export function runCmd(line: string, shell: Shell, stdin: Stdin): string {
  const { flow } = shell.recorder;
  const expanded = line.replace(/%(\w+)%/g, (_, name: string) =>
    /^cd$/i.test(name) ? shell.cwd : environmentVariable(name, shell),
  );
  shell.budget.spend(expanded.length);
  let output = "";
  let last = "";
  for (const [, operator, command = ""] of expanded.matchAll(/(&&|\|\|?|[&\n]|^)((?:"[^"]*"?|\^.|>&|[^"&|\n])*)/g)) {
    const input = operator === "|" ? last : stdin;
    if (operator !== "|") output += last;
    last = flow.after(operator, () => runSimple(command, shell, input));
  }
  return output + last;
}

function runSimple(command: string, shell: Shell, stdin: Stdin): string {
  const sinks: ((content: string) => void)[] = [];
  const rest = command.replace(
    /"[^"]*"?|\^(.)|(\d?)(>>?)\s*(&\d|"[^"]*"|[^\s>]+)/g,
    (found, escaped, stream, operator, target) => {
      if (!operator) return escaped ?? found;
      const path = /^(?:&|nul$)/i.test(target) ? "" : (toPath(target.replaceAll('"', ""), shell)[0] ?? "");
      const finish = shell.recorder.startWrite(path, shell, operator === ">>" ? { change: "append" } : {});
      if (stream !== "2") sinks.push(finish);
      return " ";
    },
  );
  // A condition, a loop or a group only says whether and how often the command runs.
  const words = splitWords(
    rest
      .replace(/^[\s@(]*(?:(?:if (?:not )?exist (?:"[^"]*"|\S+)|for .*? do|call|else)[\s@(]+)*|\)\s*$/gi, "")
      .replace(/%%?[a-z]\b/gi, `./${SOME}`),
  );
  const [, name, value = ""] = /^set (\w+)=(.*)/is.exec(words.join(" ")) ?? [];
  const output = name
    ? (setVariable(`env:${name}`, value, shell) ?? "")
    : runWindowsProgram(words, shell, stdin, { ...PROGRAMS, ...BUILTINS });
  for (const finish of sinks) finish(output);
  return sinks.length > 0 ? "" : output;
}
