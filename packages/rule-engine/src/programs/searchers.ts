import { expandBraces, markBraces } from "../effects/braces.ts";
import { DEEP, display, UNKNOWN } from "../effects/marks.ts";
import { envFilesHit } from "../effects/search.ts";
import { globFor, markWildcards, nameMatcher, selectedBy } from "../effects/wildcards.ts";
import { basename } from "../paths/path.ts";
import type { Call } from "../shell/call.ts";
import type { Programs } from "./program.ts";

const SHARED =
  "e|regexp= f|file= m|max-count= A|after-context= B|before-context= C|context= q|quiet|silent c|count l|files-with-matches i|ignore-case";

/** Programs that print the lines which match a pattern. */
export const SEARCHERS: Programs = {
  "grep egrep fgrep ggrep zgrep ugrep": {
    options: `${SHARED} L|files-without-match r|R|recursive|dereference-recursive include= exclude= exclude-dir= d|directories= D=`,
    style: "gnu",
    act: (call) => search(call, call.args.has("-r", "-d=recurse"), call.args.all("--include")),
  },
  rg: {
    options: `${SHARED} g|glob|iglob= t|type= T|type-not= r|replace= j|threads= M|max-columns= d|max-depth= E|encoding= color= sort= ignore-file= type-add= max-filesize=`,
    act: (call) => search(call, true, call.args.all("-g")),
  },
  "ag ack": { options: `${SHARED} G= ignore= ignore-dir=`, act: (call) => search(call, true, []) },
};

function search(call: Call, recursive: boolean, globs: readonly string[]): string {
  const { args, recorder } = call;
  const named = args.rest.slice(args.has("-e", "-f", "--files") ? 0 : 1);
  const paths = named.length === 0 && recursive && call.stdin === undefined ? ["."] : named;
  const selected = globs
    .filter((glob) => !glob.startsWith("!"))
    .flatMap((glob) => expandBraces(markBraces(display(glob)), recorder.budget));
  recorder.budget.spend(10 * paths.length * (selected.length + args.all("--exclude").length));
  const inside = recursive ? paths.flatMap((path) => selected.map((glob) => selectedBy(path, glob))) : [];

  if (args.has("-q", "-c", "--count-matches")) return `${UNKNOWN}\n`;
  if (args.has("-l", "--files-without-match", "--files")) {
    const names = recursive ? paths.map((path) => `${path}/${DEEP}/${UNKNOWN}`) : paths;
    return `${(inside.length > 0 ? inside : names).join("\n")}\n`;
  }
  const excluded = args.all("--exclude").map((glob) => nameMatcher(markWildcards(glob), true));
  const kept = paths.filter((path) => !excluded.some((matches) => matches(basename(path))));
  if (kept.length === 0) return paths.length === 0 ? filtered(call) : "";
  if (!recursive || inside.length > 0) return `${call.read([...kept, ...inside])}\n`;
  const hits = hiddenHits(call, kept);
  return `${call.read(kept, { recursive })}${hits.length > 0 ? call.read(hits) : ""}\n`;
}

/** In `ls -a | grep .env`, the pattern tells the names that the listing left unknown. */
function filtered(call: Call): string {
  const { args } = call;
  const stdin = call.read([]);
  const [pattern = ""] = args.rest;
  if (args.has("-v") || !/^\^?\\?\./.test(pattern)) return stdin;
  const name = markWildcards(globFor(pattern));
  return stdin.replaceAll(`/${UNKNOWN}\n`, () => `/${name}\n`);
}

function hiddenHits(call: Call, folders: readonly string[]): string[] {
  const { args, argv, name } = call;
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
  return folders.flatMap((folder) => envFilesHit(folder, search, call, call.recorder));
}
