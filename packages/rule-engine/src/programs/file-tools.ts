import { locate } from "../effects/locate.ts";
import { STAR, UNKNOWN } from "../effects/marks.ts";
import { markWildcards } from "../effects/wildcards.ts";
import { basename, dirname, normalize } from "../paths/path.ts";
import type { Call } from "../shell/call.ts";
import type { Act, Programs } from "./program.ts";

const COPYING = "t|target-directory= T|no-target-directory S|suffix= f|force";
const REMOTE = /^(?![a-z]:[\\/])[^/:]+:/i;

const writes: Act = (call) => call.write(call.args.rest);

/** Programs that copy, change and delete files. */
export const FILE_TOOLS: Programs = {
  "rm grm": {
    options: "r|R|recursive f|force d|dir v|verbose interactive? no-preserve-root preserve-root? one-file-system",
    style: "gnu",
    act: (call) => call.delete(call.args.rest, { recursive: call.args.has("-r") }),
  },
  "rmdir unlink": { act: (call) => call.delete(call.args.rest) },
  "rimraf del del-cli premove trash trash-put": {
    options: "d|dry-run",
    act(call) {
      const paths = call.args.rest
        .filter((path) => !path.startsWith("!"))
        .map((path) => markWildcards(path, STAR, false));
      return call.args.has("--dry-run") ? "" : call.delete(paths, { recursive: true });
    },
  },
  shred: {
    options: "u|remove? n|iterations= s|size=",
    act: (call) => (call.args.has("-u") ? call.delete(call.args.rest) : writes(call)),
  },
  touch: { options: "r|reference= d|date= t=", act: writes },
  truncate: { options: "s|size= r|reference=", act: writes },
  "dos2unix unix2dos": { act: writes },
  "prettier eslint stylelint gofmt goimports": {
    options: "w|write|fix config= ignore-path= ignore-pattern=",
    act: (call) => (call.args.has("--write") ? writes(call) : `${UNKNOWN}\n`),
  },
  "chmod chown chgrp": {
    options: "R|recursive",
    act: (call) =>
      call.write(call.args.rest.slice(call.args.rest.length > 1 ? 1 : 0), { recursive: call.args.has("-R") }),
  },
  patch: {
    options: "i|input= o|output= p|strip= d|directory|chdir= dry-run",
    act(call) {
      const { args, stdin = "" } = call;
      if (args.has("--dry-run")) return undefined;
      return call.write(args.rest.length > 0 ? args.rest.slice(0, 1) : patchedFiles(stdin));
    },
  },
  "cp gcp": {
    options: `${COPYING} r|R|recursive a|archive`,
    style: "gnu",
    act: (call) => copy(call, call.args.has("-r", "-a")),
  },
  install: {
    options: `${COPYING} m|mode= o|owner= g|group= d|directory`,
    act: (call) => (call.args.has("-d") ? "" : copy(call, false)),
  },
  ln: { options: `${COPYING} s|symbolic r|relative n|h|no-dereference`, act: link },
  "mv gmv": { options: COPYING, style: "gnu", act: move },
  scp: { options: "i= P= o= F= J= r", act: (call) => copy(call, call.args.has("-r")) },
  rsync: {
    options:
      "n|dry-run e|rsh= f|filter= exclude= include= exclude-from= include-from= files-from= chmod= chown= link-dest= backup-dir=",
    act(call) {
      const { args } = call;
      if (args.has("-n", "--list-only")) return undefined;
      const prunes = [...args.flags].some((flag) => /^--del(?:ete[a-z-]*)?$/.test(flag));
      const sources = args.rest.slice(0, -1);
      const target = args.rest.at(-1) ?? "";
      if (prunes && !REMOTE.test(target)) {
        const folders = sources.map((source) =>
          /(?:\/|(?:^|\/)\.)$/.test(source) ? target : `${target}/${basename(source)}`,
        );
        call.delete(
          folders.map((folder) => `${folder}/${STAR}`),
          { recursive: true },
        );
      }
      if (args.has("--remove-source-files"))
        call.delete(
          sources.filter((source) => !REMOTE.test(source)),
          { recursive: true },
        );
      return copy(call, false);
    },
  },
  unzip: {
    act: (call) =>
      call.args.has("-p", "-c") && call.args.rest.length > 1 ? call.read(call.args.rest.slice(1)) : `${UNKNOWN}\n`,
  },
  "tar gtar bsdtar": { options: "f|file= C|directory|chdir= exclude= T= X= O|to-stdout c|create x|extract", act: tar },
};

/** The files that a unified diff changes. */
export function patchedFiles(diff: string): string[] {
  return Array.from(diff.matchAll(/^(?:\+\+\+|---) (?:[ab]\/)?([^\t\n]+)/gm), (match) => match[1] ?? "");
}

export function move(call: Call): undefined {
  const { rest } = call.args;
  const sources = call.args.has("-t") ? rest : rest.slice(0, -1);
  copy(call, true);
  call.delete(sources);
  call.write(sources, { recursive: true, verbatim: true });
}

function copy(call: Call, recursive: boolean): undefined {
  for (const [source, path] of destinations(call)) call.write([path], { recursive, content: call.read([source]) });
}

function link(call: Call): undefined {
  const { args, recorder } = call;
  const [only = "", other] = args.rest;
  const pairs =
    only && !other && !args.has("-t") ? [[only, basename(normalize(only))]] : destinations(call, args.has("-n"));
  for (const [source = "", name = ""] of pairs) {
    const path = normalize(locate(name, call));
    recorder.newLinks.remove(path);
    call.write([name], { content: call.read([source]) });
    if (args.has("-s")) recorder.newLinks.add(path, locate(source, args.has("-r") ? call : { cwd: dirname(path) }));
  }
}

/** Each source with where it goes. With `replacesLink`, a link to a folder is not taken for that folder. */
function destinations(call: Call, replacesLink = false): [source: string, path: string][] {
  const { args } = call;
  const folder = args.last("-t");
  const sources = folder === undefined ? args.rest.slice(0, -1) : args.rest;
  const target = folder ?? args.rest.at(-1) ?? "";
  if (sources.length === 0 || REMOTE.test(target)) return [];
  const isFolderOnDisk = () => {
    const found = call.stat(target);
    return found?.kind === "dir" && (!replacesLink || found.realPath === normalize(locate(target, call)));
  };
  const isFolder =
    !args.has("-T") && (args.has("-t") || sources.length > 1 || /\/\.?$|^\.\.?$/.test(target) || isFolderOnDisk());

  return sources.map((source) => {
    const name = basename(source.replace(REMOTE, "").replace(/(?<=.)\/$/, ""));
    const isMerged = name === "." || name === ".." || (call.name === "rsync" && source.endsWith("/"));
    return [source, isMerged ? `${target}/${UNKNOWN}` : isFolder ? `${target}/${name}` : target];
  });
}

function tar(call: Call): string | undefined {
  const { args, argv } = call;
  const bundle = /^[a-z]+$/i.test(argv[1] ?? "") ? (argv[1] ?? "") : "";
  const words = args.rest.slice(bundle ? 1 : 0);
  const archive = bundle.includes("f") ? words.shift() : args.last("-f");
  if (args.has("--remove-files")) call.delete(words, { recursive: true });
  if (args.has("-O") || bundle.includes("O")) return words.length > 0 ? call.read(words) : UNKNOWN;
  if (args.has("-x") || bundle.includes("x")) call.write([`./${UNKNOWN}`]);
  if (!args.has("-c") && !bundle.includes("c")) return `${UNKNOWN}\n`;
  const content = call.read(words);
  return archive === undefined || archive === "-" ? content : call.write([archive], { content });
}
