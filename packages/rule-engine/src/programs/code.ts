import { variants } from "../effects/choices.ts";
import { derivedFrom, GAP } from "../effects/placeholders.ts";
import type { Process } from "./process.ts";
import { ScriptScanner } from "./script-scanner.ts";

export type Language = "python" | "js" | "perl" | "ruby" | "php" | "awk";

/** A call of a function in a script. */
interface Site {
  readonly path: string;
  readonly others: readonly string[];
  readonly code: string;
  readonly name: string;
  /** What the script has read so far. */
  readonly input: string;
  readonly language: Language;
}

/** What functions do with the path that is their first argument. A name may include its module. */
const FILE_FUNCTIONS: readonly (readonly [RegExp, (proc: Process, site: Site) => string | undefined])[] = [
  [/^open$/, open],
  [/^require$/, (proc, { path }) => (path.endsWith(".json") ? proc.read([path]) : "")],
  [
    /^(?:read|read(?:Text)?File(?:Sync)?|createReadStream|read_(?:text|bytes|file|csv|json)|file_get_contents|readfile|parse_ini_file|dotenv_values|slurp|load_file|(?:File|IO)\.(?:readlines|foreach)|Bun\.file)$/,
    (proc, { path }) => proc.read([path]),
  ],
  [
    /^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|write_(?:text|bytes)|file_put_contents|truncateSync|(?:File|IO|Bun)\.write)$/,
    (proc, site) => write(proc, site, site.name.startsWith("append") || site.code.includes("APPEND"), site.others[0]),
  ],
  [
    /^(?:rmtree|remove_tree|rm_rf?|remove_dir|remove_entry(?:_secure)?|rimraf(?:\.?[sS]ync)?|emptyDir(?:Sync)?|removeSync)$/,
    (proc, { path }) => proc.delete([path], { recursive: true }),
  ],
  [
    /^(?:(?:rm|rmdir|unlink)(?:Sync)?|rm_f|(?:os|Deno)\.remove|File\.delete)$/,
    (proc, { path, code, name }) => {
      const recursive = /recursive\s*:\s*(?:true|!0|1)/.test(code);
      return proc.delete([path], { recursive, change: name.startsWith("rmdir") && !recursive ? "prune" : "remove" });
    },
  ],
  [
    /^(?:rename(?:Sync)?|os\.replace|shutil\.move)$/,
    (proc, { path, others }) => void proc.recorder.move(path, others[0] ?? "", proc),
  ],
  [
    /^(?:shutil\.copy\w*|(?:copyFile|cp)Sync)$/,
    (proc, { path, others }) => void proc.recorder.copy(path, others[0] ?? "", proc, true),
  ],
];
const RUNS =
  /^(?:system|popen|shell_exec|passthru|execa\w*|(?:exec|spawn)(?:File)?Sync|check_(?:output|call)|get(?:status)?output|Popen|capture[23])$/;
/** Names that start a program only when the script uses a module for that. */
const MAY_RUN = /^(?:run|call|exec|execFile|spawn)$/;
const METHODS_OF_PATHS = /^(?:(?:read|write)_(?:text|bytes)|unlink|open)$/;

/**
 * Finds the files and commands that a short script names in its calls. This is a scan for well-known functions and
 * not an interpreter: a string that is passed to none of them is only text.
 */
export function followCode(source: string, language: Language, proc: Process): string {
  // Whether the script checks the status of what it starts is not known.
  return source && proc.recorder.flow.aside(() => scan(source, language, proc));
}

function scan(source: string, language: Language, proc: Process): string {
  const scanner = new ScriptScanner(source, language, proc);
  const startsPrograms =
    language === "js" ? /child_process|Bun\./.test(source) : language !== "python" || source.includes("subprocess");
  let output = scanner.commands.map((command) => proc.script(command)).join("");

  for (const site of scanner.calls()) {
    const { name, qualified } = site;
    const isOnRegex =
      name === "exec" &&
      qualified !== name &&
      !/\bcp$|child|proc/i.test(scanner.evaluate(site.receiver()) + site.receiver());
    if (RUNS.test(name) || (startsPrograms && MAY_RUN.test(name) && !isOnRegex)) {
      for (const words of everyWay(
        site.args().flatMap((text) => scanner.words(text)),
        proc,
      )) {
        output += words.length === 1 ? proc.script(words.join()) : proc.run(words);
      }
      continue;
    }
    const act = FILE_FUNCTIONS.find(([names]) => names.test(name) || names.test(qualified))?.[1];
    if (!act) continue;
    const isMethod =
      language === "python" && METHODS_OF_PATHS.test(name) && /^\.|^(?!os\.|io\.|codecs\.)\w+\./.test(qualified);
    const values = (isMethod ? [site.receiver(), ...site.args()] : site.args()).map((text) => scanner.evaluate(text));
    for (const [path = "", ...others] of everyWay(values, proc)) {
      output += act(proc, { path, others, language, name, input: output, code: site.args().join() }) ?? "";
    }
  }
  proc.isWrapper = false;
  return derivedFrom(output);
}

/** The lists that `values` may be, when one of them comes from a loop. */
function everyWay(values: readonly string[], { shell }: Process): string[][] {
  return values.length === 0 ? [] : variants(values.join(GAP), shell.budget).map((line) => line.split(GAP));
}

/** A script that reads a file and writes it again edits it. */
function write(proc: Process, { path, input }: Site, appends: boolean, content?: string): undefined {
  const change = appends ? "append" : proc.recorder.isMadeFrom(input, path, proc) ? "edit" : undefined;
  proc.write([path], { content, change });
}

function open(proc: Process, site: Site): string | undefined {
  const { path, others, language } = site;
  // Perl has `open(my $file, "<", "name")` and `open(FILE, "<name")`.
  const [, mode = "", name = ""] =
    language === "perl" ? (/^\s*([<>+]*)(?::\S+)?\s*(.*)/s.exec(others.join(" ")) ?? []) : ["", others[0], path];
  if (/^(?:x|r\+)/.test(mode)) return proc.write([name], { change: mode.startsWith("x") ? "create" : "edit" });
  return /^[wa>]/.test(mode) ? write(proc, { ...site, path: name }, /^(?:a|>>)/.test(mode)) : proc.read([name]);
}
