import { locate, type WorkingFolder } from "../effects/locate.ts";
import { hasWildcard, isLiteral, STAR, UNKNOWN } from "../effects/placeholders.ts";
import { basename, dirname, normalize } from "../paths/path.ts";
import type { Process } from "./process.ts";
import type { Programs } from "./program.ts";

const COPYING = "t|target-directory= T|no-target-directory S|suffix= f|force b|backup?";
const KEEPING = "n|no-clobber i|interactive";
/** The `host:` before a path on another machine. */
const HOST = /^(?![a-z]:[\\/])[^/:]+:/i;
const ON_HOST: WorkingFolder = { cwd: UNKNOWN, remote: "host" };
const RSYNC_VALUES =
  "e|rsh f|filter T|temp-dir B|block-size M|remote-option exclude include exclude-from include-from files-from chmod chown usermap groupmap link-dest compare-dest copy-dest backup-dir suffix partial-dir bwlimit timeout contimeout port address sockopts rsync-path password-file log-file log-file-format out-format info debug max-size min-size max-delete max-alloc modify-window compress-level compress-choice checksum-choice skip-compress stop-after stop-at iconv outbuf protocol write-batch read-batch only-write-batch";

/** Programs that copy, move and link files. */
export const COPIERS: Programs = {
  "cp gcp": {
    options: `${COPYING} ${KEEPING} r|R|recursive a|archive no-preserve= sparse=`,
    style: "gnu",
    act: (proc) => copyAll(proc, proc.args.has("-r", "-a"), keepsExisting(proc)),
  },
  install: {
    options: `${COPYING} m|mode= o|owner= g|group= d|directory`,
    act: (proc) => (proc.args.has("-d") ? "" : copyAll(proc, false, proc.args.has("-b"))),
  },
  ln: { options: `${COPYING} s|symbolic r|relative n|h|no-dereference`, act: link },
  "mv gmv": { options: `${COPYING} ${KEEPING}`, style: "gnu", act: (proc) => moveAll(proc, keepsExisting(proc)) },
  scp: { options: "i= P= o= F= J= l= c= S= D= X= r", act: (proc) => copyAll(proc, proc.args.has("-r"), false) },
  rsync: { options: `n|dry-run r|recursive a|archive b|backup ${RSYNC_VALUES.replace(/ |$/g, "=$&")}`, act: rsync },
};

/** With no terminal, the question of `-i` is answered with no. */
const keepsExisting = ({ args, stdin }: Process) =>
  args.has("-n", "-b", "--update=none") || (args.has("-i") && stdin === undefined);

export function moveAll(proc: Process, keeps: boolean): undefined {
  for (const [source, path] of destinations(proc)) proc.recorder.move(source, path, proc, keeps);
}

function copyAll(proc: Process, recursive: boolean, keeps: boolean): undefined {
  const { recorder } = proc;
  for (const [source, path, isMerged] of destinations(proc)) {
    if (HOST.test(path)) recorder.show(HOST.test(source) ? "" : proc.read([source], { recursive }));
    else if (HOST.test(source) || source === "/dev/stdin")
      proc.write([path], {
        recursive,
        content: HOST.test(source) ? UNKNOWN : proc.stdin,
        change: keeps ? "create" : undefined,
      });
    else recorder.copy(source, path, proc, recursive, keeps);
    if (isMerged && !HOST.test(path)) proc.write([`${path}/${UNKNOWN}`], { recursive, change: "create" });
  }
}

function rsync(proc: Process): undefined {
  const { args, recorder } = proc;
  if (args.has("-n", "--list-only")) return;
  const sources = args.rest.slice(0, -1);
  const target = args.rest.at(-1) ?? "";
  if ([...args.flags].some((flag) => /^--del(?:ete[a-z-]*)?$/.test(flag))) {
    for (const source of sources) {
      const folder = /(?:\/|(?:^|\/)\.)$/.test(source) ? target : `${target}/${basename(source)}`;
      const from = HOST.test(source) ? undefined : locate(source, proc);
      const place = HOST.test(target) ? ON_HOST : proc;
      const change = args.has("-b") ? "move" : "remove";
      recorder.delete(`${folder.replace(HOST, "") || "."}/${STAR}`, place, { recursive: true, change, from });
    }
  }
  if (args.has("--remove-source-files")) {
    const local = sources.filter((source) => !HOST.test(source));
    proc.delete(local, { recursive: true, change: "move" });
  }
  copyAll(proc, args.has("-r", "-a"), args.has("--ignore-existing", "-b"));
}

function link(proc: Process): undefined {
  const { args } = proc;
  const { newLinks } = proc.recorder.paths;
  const [only = "", other] = args.rest;
  const pairs =
    only && !other && !args.has("-t")
      ? [[only, basename(normalize(only))] as const]
      : destinations(proc, args.has("-n"));
  for (const [source, name] of pairs) {
    const path = normalize(locate(name, proc));
    newLinks.remove(path);
    proc.write([name], {
      content: proc.read([source]),
      change: args.has("-f") && !args.has("-b") ? undefined : "create",
    });
    if (args.has("-s")) newLinks.add(path, locate(source, args.has("-r") ? proc : { cwd: dirname(path) }));
  }
}

/**
 * Each source with where it goes, and whether it is a folder whose content joins that of the target. With
 * `replacesLink`, a link to a folder is not taken for that folder.
 */
function destinations(proc: Process, replacesLink = false): [source: string, path: string, isMerged: boolean][] {
  const { args, recorder } = proc;
  const folder = args.last("-t");
  const named = folder === undefined ? args.rest.slice(0, -1) : args.rest;
  const target = folder ?? args.rest.at(-1) ?? "";
  const isFolderOnDisk = () => {
    const found = proc.stat(target);
    return found?.kind === "dir" && (!replacesLink || found.realPath === normalize(locate(target, proc)));
  };
  const isFolder =
    !args.has("-T") &&
    named.length > 0 &&
    (args.has("-t") || named.length > 1 || /\/\.?$|^\.\.?$/.test(target) || HOST.test(target) || isFolderOnDisk());
  // A pattern stands for the names at the source, and not for those at the target that it matches.
  const sources = named.flatMap((source) => {
    const found = hasWildcard(source) && !HOST.test(source) ? recorder.paths.expand(locate(source, proc)) : [];
    return found.length > 0 && found.every(isLiteral) ? found : source;
  });

  return sources.map((source) => {
    const name = basename(source.replace(HOST, "").replace(/(?<=.)\/$/, ""));
    const isMerged = name === "." || name === ".." || (proc.name === "rsync" && source.endsWith("/"));
    return [source, isFolder && !isMerged ? `${target}/${name}` : target, isMerged];
  });
}
