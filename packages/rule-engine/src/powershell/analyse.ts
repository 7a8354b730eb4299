import { escapePlaceholders, UNKNOWN } from "../effects/placeholders.ts";
import type { Process } from "../programs/process.ts";
import { runCmd } from "./cmd.ts";
import { runPowerShell } from "./statements.ts";
import { toPath } from "./values.ts";

export { runPowerShell };

/** Follows `pwsh`, `powershell` or `cmd` as a program. */
export function runWindowsShell(proc: Process): string {
  const { argv, name } = proc;
  if (name === "cmd") {
    const at = argv.findIndex((word) => /^\/\/?[ck]$/i.test(word));
    // The program that starts cmd quotes each word that has a space, and cmd removes the quotes around a first one.
    const words = argv.slice(at + 1).map((word, index) => (index > 0 && word.includes(" ") ? `"${word}"` : word));
    return proc.script(at < 0 ? proc.takeScript(undefined) : words.join(" "), { interpreter: runCmd });
  }
  const follow = (text: string) => proc.script(text, { interpreter: runPowerShell });
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] ?? "";
    const option = /^(?:--?|\/(?=\w+$))(\w+)$/.exec(word)?.[1]?.toLowerCase();
    const is = (full: string, ...short: string[]) =>
      option !== undefined && (short.includes(option) || (option.length > 1 && full.startsWith(option)));
    if (is("command", "c", "cwa"))
      return follow(argv[at + 1] === "-" ? proc.takeScript(undefined) : argv.slice(at + 1).join(" "));
    if (is("encodedcommand", "e", "ec")) return follow(decoded(argv[at + 1] ?? ""));
    if (is("workingdirectory", "wd")) proc.enter(toPath(argv[++at] ?? "", proc.shell)[0] ?? "");
    else if (is("executionpolicy", "ep") || is("windowstyle", "w") || is("inputformat") || is("outputformat")) at++;
    else if (option === undefined) {
      // Windows PowerShell takes its first operand for a command, and `pwsh` for a file.
      const isFile = name === "pwsh" || /\.ps1$/i.test(word);
      if (!isFile) return follow(argv.slice(at).join(" "));
      const text = proc.takeScript(toPath(word, proc.shell)[0]);
      return text ? follow(text) : word === "-" ? "" : proc.run(argv.slice(at));
    }
  }
  return follow(proc.takeScript(undefined));
}

/** The text of `-EncodedCommand`, which is UTF-16 in Base64. */
function decoded(word: string): string {
  if (word.length % 4 > 0 || !/^[a-z\d+/]*={0,2}$/i.test(word)) return UNKNOWN;
  const bytes = Uint8Array.from(atob(word), (character) => character.charCodeAt(0));
  return escapePlaceholders(new TextDecoder("utf-16le").decode(bytes));
}
