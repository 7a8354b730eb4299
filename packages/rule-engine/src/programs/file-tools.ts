import type { Change } from "../effects/effect.ts";
import { recordPatch } from "../effects/patch.ts";
import { ANY, DEEP, STAR, UNKNOWN } from "../effects/placeholders.ts";
import { encodeWildcards } from "../effects/wildcards.ts";
import type { Process } from "./process.ts";
import type { Act, Programs } from "./program.ts";

const writes =
  (change?: Change): Act =>
  (proc) =>
    proc.write(proc.args.rest, { change });

/** The end of a path that stands for every file, or every folder, that `find` meets. */
const WHOLE_TREE = new RegExp(`(?<=.)/${DEEP}[^/]*/${ANY}$`);

/** Changes the mode or owner of the operands after the first `skipped`. */
const changesAccess =
  (skipped: number): Act =>
  (proc) => {
    const { args } = proc;
    const paths = args.rest.slice(args.rest.length > 1 && !args.has("--reference") ? skipped : 0);
    const recursive = args.has("-R") || paths.some((path) => path.includes(DEEP));
    return proc.write(
      paths.map((path) => path.replace(WHOLE_TREE, "")),
      { recursive, change: "metadata" },
    );
  };

/** Programs that change and delete files. */
export const FILE_TOOLS: Programs = {
  "rm grm": {
    options: "r|R|recursive f|force d|dir v|verbose interactive? no-preserve-root preserve-root? one-file-system",
    style: "gnu",
    act: (proc) => proc.delete(proc.args.rest, { recursive: proc.args.has("-r") }),
  },
  rmdir: { act: (proc) => proc.delete(proc.args.rest, { change: "prune" }) },
  unlink: { act: (proc) => proc.delete(proc.args.rest) },
  "rimraf del del-cli premove trash trash-put": {
    options: "d|dry-run",
    act(proc) {
      const paths = proc.args.rest
        .filter((path) => !path.startsWith("!"))
        .map((path) => encodeWildcards(path, STAR, false));
      return proc.args.has("--dry-run")
        ? ""
        : proc.delete(paths, { recursive: true, change: proc.name.startsWith("trash") ? "move" : "remove" });
    },
  },
  shred: {
    options: "u|remove? n|iterations= s|size= random-source=",
    act: (proc) => (proc.args.has("-u") ? proc.delete(proc.args.rest) : proc.write(proc.args.rest)),
  },
  touch: { options: "r|reference= d|date= t=", act: writes("metadata") },
  truncate: { options: "s|size= r|reference=", act: writes() },
  "dos2unix unix2dos": { act: writes("edit") },
  "prettier eslint stylelint gofmt goimports": {
    options: "w|write|fix config= ignore-path= ignore-pattern=",
    act: (proc) => (proc.args.has("--write") ? writes("edit")(proc) : `${UNKNOWN}\n`),
  },
  "chmod chown chgrp": { options: "R|recursive from= reference=", act: changesAccess(1) },
  setfacl: { options: "R|recursive m|modify= x|remove= set=", act: changesAccess(0) },
  patch: {
    options: "i|input= o|output= p|strip= d|directory|chdir= dry-run",
    act(proc) {
      const { args, recorder } = proc;
      if (args.has("--dry-run")) return undefined;
      if (args.rest.length > 0) return proc.write(args.rest.slice(0, 1), { change: "edit" });
      return recordPatch(proc.takeScript(args.last("-i")), proc, recorder);
    },
  },
  "apply_patch applypatch": {
    act: (proc) => recordPatch(proc.argv[1] ?? proc.takeScript(undefined), proc, proc.recorder),
  },
  zip: {
    options: "r|recurse-paths P|password=",
    act(proc) {
      const [archive = "", ...files] = proc.args.rest;
      // All that follows `-x` is left out.
      const excluded = proc.argv.slice(proc.argv.indexOf("-x") + 1 || proc.argv.length);
      const content = proc.read(
        files.filter((file) => !excluded.includes(file)),
        { recursive: proc.args.has("-r") },
      );
      return archive === "-" ? content : proc.write([archive], { content, change: "edit" });
    },
  },
  unzip: { options: "d= P=", act: unzip },
  "tar gtar bsdtar": {
    options:
      "f|file= C|directory|chdir= exclude= T|files-from= X|exclude-from= I= strip-components= transform= owner= group= mode= mtime= O|to-stdout c|create x|extract|get k|keep-old-files|skip-old-files",
    act: tar,
  },
};

function unzip(proc: Process): string {
  const { args } = proc;
  if (args.has("-p", "-c") && args.rest.length > 1) return proc.read(args.rest.slice(1));
  // Without `-o` it asks before it replaces a file.
  const keeps = args.has("-n") || (!args.has("-o") && proc.stdin === undefined);
  if (!args.has("-p", "-c", "-l", "-t", "-v", "-z", "-Z")) unpack(proc, args.last("-d") || ".", keeps);
  return `${UNKNOWN}\n`;
}

const unpack = (proc: Process, folder: string, keeps: boolean) =>
  proc.write([`${folder}/${UNKNOWN}`], { change: keeps ? "create" : "overwrite" });

function tar(proc: Process): string | undefined {
  const { args, argv } = proc;
  const bundle = /^[a-z]+$/i.test(argv[1] ?? "") ? (argv[1] ?? "") : "";
  const words = args.rest.slice(bundle ? 1 : 0);
  const archive = bundle.includes("f") ? words.shift() : args.last("-f");
  if (args.has("--remove-files")) proc.delete(words, { recursive: true });
  if (args.has("-O") || bundle.includes("O")) return words.length > 0 ? proc.read(words) : UNKNOWN;
  if (args.has("-x") || bundle.includes("x")) unpack(proc, ".", args.has("-k") || bundle.includes("k"));
  if (!args.has("-c") && !bundle.includes("c")) return `${UNKNOWN}\n`;
  const content = proc.read(words, { recursive: true });
  return archive === undefined || archive === "-" ? content : proc.write([archive], { content });
}
