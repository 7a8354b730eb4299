import { derivedFrom } from "../effects/marks.ts";
import type { Call } from "../shell/call.ts";
import { Outline } from "./outline.ts";

export type Language = "python" | "js" | "perl" | "ruby" | "php" | "awk";

const READS =
  /^(?:readFile(?:Sync)?|readTextFile(?:Sync)?|createReadStream|read_(?:text|bytes|file|csv|json)|file_get_contents|readfile|parse_ini_file|dotenv_values|slurp|load_file)$/;
const WRITES =
  /^(?:(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|write_(?:text|bytes)|file_put_contents|truncateSync)$/;
const DELETES_TREE =
  /^(?:rmtree|remove_tree|rm_rf?|remove_dir|remove_entry(?:_secure)?|rimraf(?:Sync)?|emptyDir(?:Sync)?|removeSync)$/;
const DELETES = /^(?:(?:rm|rmdir|unlink)(?:Sync)?|rm_f)$/;
const MOVES = /^(?:rename(?:Sync)?|(?:os\.replace)|shutil\.(?:move|copy\w*)|(?:copyFile|cp)Sync)$/;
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
    const isMethod =
      language === "python" && METHODS_OF_PATHS.test(name) && /^\.|^(?!os\.|io\.|codecs\.)\w+\./.test(qualified);
    const values = () =>
      (isMethod ? [site.receiver(), ...site.args()] : site.args()).map((text) => outline.evaluate(text));

    if (name === "open") output += open(values(), language, call);
    else if (READS.test(name) || /^(?:(?:File|IO)\.(?:read|readlines|foreach)|Bun\.file)$/.test(qualified)) {
      output += call.read([values()[0] ?? ""]);
    } else if (WRITES.test(name) || /^(?:File|IO|Bun)\.write$/.test(qualified)) {
      const [path = "", content] = values();
      call.write([path], { content });
    } else if (DELETES_TREE.test(name) || qualified === "rimraf.sync")
      call.delete(values().slice(0, 1), { recursive: true });
    else if (DELETES.test(name) || /^(?:os\.remove|Deno\.remove|File\.delete)$/.test(qualified)) {
      call.delete(values().slice(0, 1), { recursive: /recursive\s*:\s*(?:true|!0|1)/.test(site.args().join()) });
    } else if (MOVES.test(name) || MOVES.test(qualified)) call.write(values().slice(/copy|cp/.test(name) ? 1 : 0, 2));
    else if (RUNS.test(name) || (startsPrograms && MAY_RUN.test(name))) {
      const words = site.args().flatMap((text) => outline.words(text));
      output += words.length === 1 ? call.script(words[0] ?? "") : call.run(words);
    }
  }
  return derivedFrom(output);
}

function open(values: readonly string[], language: Language, call: Call): string {
  let [path = "", mode = ""] = values;
  if (language === "perl") {
    // `open(my $file, "<", "name")`, or `open(FILE, "<name")`
    [, mode = "", path = ""] = /^\s*([<>+]*)(?::\S+)?\s*(.*)/s.exec(values.slice(1).join(" ")) ?? [];
  }
  return /^(?:[wax>]|r\+)/.test(mode) ? (call.write([path]) ?? "") : call.read([path]);
}
