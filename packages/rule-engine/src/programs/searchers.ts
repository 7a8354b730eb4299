import { encodeBraces, expandBraces } from "../effects/braces.ts";
import { DEEP, display, partOf, SOME, UNKNOWN } from "../effects/placeholders.ts";
import { envFilesHit } from "../effects/search.ts";
import { encodeWildcards, globFor, nameMatcher, selectedBy } from "../effects/wildcards.ts";
import { basename } from "../paths/path.ts";
import type { Process } from "./process.ts";
import type { Programs } from "./program.ts";
import { namesIf } from "./readers.ts";

const SHARED =
  "e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= q|quiet|silent c|count l|files-with-matches i|ignore-case o|only-matching";
/** A pattern that matches from the start of a line, and no further than its first `=`. */
const UP_TO_VALUE = /^\^(?:[\w*+]|\\[w+]|\[(?:[A-Z\d_a-z-]+|\^#?=#?)\])+=?$/;

/** Programs that print the lines which match a pattern. */
export const SEARCHERS: Programs = {
  "grep egrep fgrep ggrep zgrep ugrep": {
    options: `${SHARED} L|files-without-match r|R|recursive|dereference-recursive include= exclude= exclude-dir= d|directories= D|devices= exclude-from= binary-files= label= group-separator=`,
    style: "gnu",
    act: (proc) => partOf(search(proc, proc.args.has("-r", "-d=recurse"), proc.args.all("--include"))),
  },
  rg: {
    options: `${SHARED} g|glob|iglob= t|type= T|type-not= r|replace= j|threads= M|max-columns= d|max-depth= E|encoding= color= sort= ignore-file= type-add= max-filesize= colors= sortr= engine= pre= pre-glob= path-separator= context-separator=`,
    act: (proc) => partOf(search(proc, true, proc.args.all("-g"))),
  },
  "ag ack": { options: `${SHARED} G= ignore= ignore-dir=`, act: (proc) => search(proc, true, []) },
};

function search(proc: Process, recursive: boolean, globs: readonly string[]): string {
  const { args, recorder } = proc;
  const named = args.rest.slice(args.has("-e", "-f", "--files") ? 0 : 1);
  const paths = named.length === 0 && recursive && proc.stdin === undefined ? ["."] : named;
  const selected = globs
    .filter((glob) => !glob.startsWith("!"))
    .flatMap((glob) => expandBraces(encodeBraces(display(glob)), recorder.budget));
  recorder.budget.spend(10 * paths.length * (selected.length + args.all("--exclude").length));
  const inside = recursive ? paths.flatMap((path) => selected.map((glob) => selectedBy(path, glob))) : [];

  if (args.has("-q", "-c", "--count-matches")) return `${UNKNOWN}\n`;
  if (args.has("-l", "--files-without-match", "--files")) {
    const names = recursive ? paths.map((path) => `${path}/${DEEP}/${SOME}`) : paths;
    return `${(inside.length > 0 ? inside : names).join("\n")}\n`;
  }
  const excluded = args.all("--exclude").map((glob) => nameMatcher(encodeWildcards(glob), true));
  const kept = paths.filter((path) => !excluded.some((matches) => matches(basename(path))));
  const dropsValues = args.has("-o") && !args.has("-e", "-f") && UP_TO_VALUE.test(args.rest[0] ?? "");
  if (kept.length === 0) return paths.length === 0 ? namesIf(dropsValues, filtered(proc), proc) : "";
  if (!recursive || inside.length > 0) return `${namesIf(dropsValues, proc.read([...kept, ...inside]), proc)}\n`;
  const hits = hiddenHits(proc, kept);
  return `${proc.read(kept, { recursive })}${hits.length > 0 ? proc.read(hits) : ""}\n`;
}

/** In `ls -a | grep .env`, the pattern tells the names that the listing left unknown. */
function filtered(proc: Process): string {
  const { args } = proc;
  const stdin = proc.read([]);
  const [pattern = ""] = args.rest;
  if (args.has("-v") || !/^\^?\\?\./.test(pattern)) return stdin;
  const name = encodeWildcards(globFor(pattern));
  return stdin.replaceAll(`/${SOME}\n`, () => `/${name}\n`);
}

function hiddenHits(proc: Process, folders: readonly string[]): string[] {
  const { args, argv, name } = proc;
  const isGrep = name.endsWith("grep");
  const seesAll = args.has("-uu", "-uuu", "--unrestricted");
  if (!isGrep && ((!seesAll && !args.has("--hidden", "-.")) || args.has("-t"))) return [];
  const negated = args.all("-g").filter((glob) => glob.startsWith("!"));
  const search = {
    patterns: args.has("-e") ? args.all("-e") : args.rest.slice(0, 1),
    ignoresCase: args.has("-i"),
    excluded: [...args.all("--exclude"), ...args.all("--exclude-dir"), ...negated.map((glob) => glob.slice(1))],
    // In Claude Code's shell, plain `grep` is a function that skips what git ignores.
    honoursGitignore: isGrep ? argv[0] === "grep" : !seesAll && !args.has("-u", "--no-ignore", "--no-ignore-vcs"),
  };
  return folders.flatMap((folder) => envFilesHit(folder, search, proc, proc.recorder));
}
