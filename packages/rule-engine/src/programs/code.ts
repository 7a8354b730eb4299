import { variants } from "../effects/choices.ts";
import { derivedFrom, GAP } from "../effects/marks.ts";
import type { Call } from "../shell/call.ts";
import { Outline } from "./outline.ts";

export type Language = "python" | "js" | "perl" | "ruby" | "php" | "awk";

/** A call of a function in a script. */
interface Site {
  readonly path: string;
  readonly others: readonly string[];
  readonly code: string;
  readonly language: Language;
}

/** What functions do with the path that is their first argument. A name may include its module. */
const FILE_FUNCTIONS: readonly (readonly [RegExp, (call: Call, site: Site) => string | undefined])[] = [
  [/^open$/, open],
  [/^require$/, (call, { path }) => (path.endsWith(".json") ? call.read([path]) : "")],
  [
    /^(?:read|read(?:Text)?File(?:Sync)?|createReadStream|read_(?:text|bytes|file|csv|json)|file_get_contents|readfile|parse_ini_file|dotenv_values|slurp|load_file|(?:File|IO)\.(?:readlines|foreach)|Bun\.file)$/,
    (call, { path }) => call.read([path]),
  ],
  [
    /^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|write_(?:text|bytes)|file_put_contents|truncateSync|(?:File|IO|Bun)\.write)$/,
    (call, { path, others }) => call.write([path], { content: others[0] }),
  ],
  [
    /^(?:rmtree|remove_tree|rm_rf?|remove_dir|remove_entry(?:_secure)?|rimraf(?:\.?[sS]ync)?|emptyDir(?:Sync)?|removeSync)$/,
    (call, { path }) => call.delete([path], { recursive: true }),
  ],
  [
    /^(?:(?:rm|rmdir|unlink)(?:Sync)?|rm_f|(?:os|Deno)\.remove|File\.delete)$/,
    (call, { path, code }) => call.delete([path], { recursive: /recursive\s*:\s*(?:true|!0|1)/.test(code) }),
  ],
  [
    /^(?:rename(?:Sync)?|os\.replace|shutil\.move)$/,
    (call, { path, others }) => call.write([path, ...others.slice(0, 1)]),
  ],
  [/^(?:shutil\.copy\w*|(?:copyFile|cp)Sync)$/, (call, { others }) => call.write(others.slice(0, 1))],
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
export function followCode(source: string, language: Language, call: Call): string {
  if (source === "") return "";
  const outline = new Outline(source, language, call);
  const startsPrograms =
    language === "js" ? /child_process|Bun\./.test(source) : language !== "python" || source.includes("subprocess");
  let output = outline.commands.map((command) => call.script(command)).join("");

  for (const site of outline.calls()) {
    const { name, qualified } = site;
    const isOnRegex =
      name === "exec" &&
      qualified !== name &&
      !/\bcp$|child|proc/i.test(outline.evaluate(site.receiver()) + site.receiver());
    if (RUNS.test(name) || (startsPrograms && MAY_RUN.test(name) && !isOnRegex)) {
      for (const words of everyWay(
        site.args().flatMap((text) => outline.words(text)),
        call,
      )) {
        output += words.length === 1 ? call.script(words.join()) : call.run(words);
      }
      continue;
    }
    const act = FILE_FUNCTIONS.find(([names]) => names.test(name) || names.test(qualified))?.[1];
    if (!act) continue;
    const isMethod =
      language === "python" && METHODS_OF_PATHS.test(name) && /^\.|^(?!os\.|io\.|codecs\.)\w+\./.test(qualified);
    const values = (isMethod ? [site.receiver(), ...site.args()] : site.args()).map((text) => outline.evaluate(text));
    for (const [path = "", ...others] of everyWay(values, call)) {
      output += act(call, { path, others, language, code: site.args().join() }) ?? "";
    }
  }
  return derivedFrom(output);
}

/** The lists that `values` may be, when one of them comes from a loop. */
function everyWay(values: readonly string[], { shell }: Call): string[][] {
  return values.length === 0 ? [] : variants(values.join(GAP), shell.budget).map((line) => line.split(GAP));
}

function open(call: Call, { path, others, language }: Site): string | undefined {
  // Perl has `open(my $file, "<", "name")` and `open(FILE, "<name")`.
  const [, mode = "", name = ""] =
    language === "perl" ? (/^\s*([<>+]*)(?::\S+)?\s*(.*)/s.exec(others.join(" ")) ?? []) : ["", others[0], path];
  return /^(?:[wax>]|r\+)/.test(mode) ? call.write([name]) : call.read([name]);
}
