import { locate } from "../effects/locate.ts";
import { ANY, DEEP, display, hasWildcard, isLiteral, SOME, UNKNOWN } from "../effects/placeholders.ts";
import { basename, dirname, normalize } from "../paths/path.ts";
import { lines } from "../programs/builtins.ts";
import type { Process } from "../programs/process.ts";
import type { Bound, Cmdlet } from "./binding.ts";
import { printed, withWildcards } from "./values.ts";

const PATH = "Path@ LiteralPath|PSPath|lp= Force";
const FILTERS = "Filter= Include= Exclude=";

const writes = (parameters: string, appends = false): Cmdlet => ({
  parameters: `${parameters} Append NoClobber NoNewline Width= Delimiter=`,
  run(bound, proc) {
    const given = bound.value("Value");
    const content = given === undefined ? (proc.stdin ?? "") : printed(given);
    for (const path of bound.paths()) {
      const isEdit = proc.recorder.isMadeFrom(content, path, proc);
      const change =
        appends || bound.has("Append") ? "append" : bound.has("NoClobber") ? "create" : isEdit ? "edit" : undefined;
      proc.write([path], { content, change });
    }
    return proc.name === "Tee-Object" ? content : "";
  },
});

const reads: Cmdlet = {
  parameters: `${PATH} ${FILTERS} TotalCount|Head|First= Tail|Last= ReadCount= Delimiter= Header= Raw Wait`,
  run: (bound, proc) => onPaths(proc, ["cat"], selected(bound, proc, bound.paths(proc.stdin))),
};

/** Cmdlets that work on files. Most run the Unix program that does the same, so that rules on that apply too. */
export const FILE_CMDLETS: Readonly<Record<string, Cmdlet>> = {
  "Get-Content": { ...reads, aliases: "gc cat type" },
  "Import-Csv": reads,
  "Format-Hex": reads,
  "Select-String": {
    aliases: "sls",
    parameters: `Pattern@ ${PATH} ${FILTERS} InputObject= Context= Quiet CaseSensitive`,
    run: search,
  },
  "Set-Content": { ...writes(`${PATH} Value@`), aliases: "sc" },
  "Add-Content": { ...writes(`${PATH} Value@`, true), aliases: "ac" },
  "Clear-Content": { ...writes(PATH), aliases: "clc" },
  "Out-File": writes(`Path|FilePath@ LiteralPath= Force Value|InputObject=`),
  "Export-Csv": writes(`${PATH} Value|InputObject=`),
  "Tee-Object": { ...writes("Path|FilePath@ LiteralPath= Variable="), aliases: "tee" },
  "New-Item": { aliases: "ni", parameters: `${PATH} Name= ItemType|Type= Value|Target=`, run: create },
  "Remove-Item": {
    aliases: "ri rm rmdir rd del erase",
    parameters: `${PATH} ${FILTERS} Recurse`,
    run(bound, proc) {
      const paths = selected(bound, proc, bound.paths(proc.stdin));
      return onPaths(
        proc,
        ["rm", ...(bound.has("Recurse") ? ["-r"] : []), ...(bound.has("Force") ? ["-f"] : [])],
        paths,
      );
    },
  },
  "Copy-Item": {
    aliases: "cpi cp copy",
    parameters: `${PATH} Destination@ ${FILTERS} Recurse`,
    run: (bound, proc) => transfer(bound, proc, bound.has("Recurse") ? ["cp", "-r"] : ["cp"]),
  },
  "Move-Item": {
    aliases: "mi mv move",
    parameters: `${PATH} Destination@ ${FILTERS}`,
    run: (bound, proc) => transfer(bound, proc, bound.has("Force") ? ["mv"] : ["mv", "-n"]),
  },
  "Rename-Item": {
    aliases: "rni ren",
    parameters: `${PATH} NewName@`,
    run(bound, proc) {
      const name = basename(bound.literal("NewName")[0] ?? UNKNOWN);
      for (const path of bound.paths(proc.stdin))
        onPaths(proc, ["mv", "-n"], [path, `${dirname(absolute(path, proc))}/${name}`]);
      return "";
    },
  },
  "Get-ChildItem": {
    aliases: "gci ls dir",
    parameters: `${PATH} Filter@ Include= Exclude= Depth= Attributes= Recurse File Directory Hidden Name`,
    run: list,
  },
  "Expand-Archive": {
    parameters: `${PATH} DestinationPath@`,
    run: (bound, proc) =>
      proc.write([`${bound.literal("DestinationPath")[0] ?? "."}/${UNKNOWN}`], { change: "create" }),
  },
  "Compress-Archive": {
    parameters: `${PATH} DestinationPath@ CompressionLevel=`,
    run: (bound, proc) =>
      proc.write(bound.literal("DestinationPath"), {
        content: proc.read(bound.paths(proc.stdin)),
        change: bound.has("Force") ? undefined : "create",
      }),
  },
};

export const absolute = (path: string, proc: Process): string => normalize(locate(path, proc));

function onPaths(proc: Process, command: readonly string[], paths: readonly string[]): string {
  proc.stdin = undefined;
  return paths.length === 0 ? "" : proc.run([...command, "--", ...paths]);
}

function transfer(bound: Bound, proc: Process, command: readonly string[]): string {
  const sources = selected(bound, proc, bound.paths(proc.stdin));
  const targets = sources.length === 0 ? [] : bound.has("Destination") ? bound.literal("Destination") : ["."];
  return targets.map((target) => onPaths(proc, command, [...sources, target])).join("");
}

/** What `-Filter`, `-Include` and `-Exclude` leave of the paths. */
function selected(bound: Bound, proc: Process, paths: readonly string[]): readonly string[] {
  if (!bound.has("Filter", "Include", "Exclude")) return paths;
  return paths.flatMap((path) => (hasWildcard(path) || bound.has("Recurse") ? lines(find(bound, proc, path)) : path));
}

function list(bound: Bound, proc: Process): string {
  if (/^env:/i.test(bound.value("Path") ?? "")) return proc.run(["printenv"]);
  const paths = bound.has("Path", "LiteralPath") || proc.stdin !== undefined ? bound.paths(proc.stdin) : ["."];
  const output = paths.map((path) => {
    if (proc.stat(path)?.kind === "file") return `${absolute(path, proc)}\n`;
    if (bound.has("Recurse", "Depth", "Include", "Exclude", "Directory")) return find(bound, proc, path);
    const name = withWildcards(bound.value("Filter") ?? "*", proc.shell, bound.has("Force", "Hidden"));
    return `${absolute(hasWildcard(basename(path)) ? path : `${path}/${name}`, proc)}\n`;
  });
  return bound.has("Name") ? `./${SOME}\n` : output.join("");
}

/** Selects files as `find` does. A wildcard at the end of the path is one more filter. */
function find(bound: Bound, proc: Process, path: string): string {
  const full = absolute(path, proc);
  const own = hasWildcard(basename(full)) ? display(basename(full)) : undefined;
  const names = [...bound.items("Filter"), ...bound.items("Include")];
  const depth = bound.has("Depth") ? Number(bound.value("Depth")) + 1 : bound.has("Recurse") ? undefined : 1;
  return proc.run([
    ...["find", own ? dirname(full) : full, "-mindepth", "1"],
    ...(depth ? ["-maxdepth", String(depth)] : []),
    ...(bound.has("File") ? ["-type", "f"] : bound.has("Directory") ? ["-type", "d"] : []),
    ...bound.items("Exclude").flatMap((name) => ["!", "-name", name]),
    ...(names.length > 0 ? names : [own ?? "*"]).flatMap((name) => ["-name", name]),
  ]);
}

function search(bound: Bound, proc: Process): string {
  const flags = [...(bound.has("CaseSensitive") ? [] : ["-i"]), ...(bound.has("Quiet") ? ["-q"] : [])];
  const grep = [
    "/bin/grep",
    ...flags,
    ...(bound.items("Pattern").length > 0 ? bound.items("Pattern") : [UNKNOWN]).flatMap((pattern) => ["-e", pattern]),
  ];
  // It searches the files of a listing that is piped in, and any other input as text.
  const piped = lines(proc.stdin ?? "");
  const isListing = piped.length > 0 && piped.every((line) => /^(?:[a-z]:)?\//i.test(line));
  if (!isListing && !bound.has("Path", "LiteralPath")) {
    proc.stdin ??= printed(bound.value("InputObject") ?? "");
    return proc.run(grep);
  }
  const paths = selected(bound, proc, bound.paths(proc.stdin));
  const isTree = (path: string) => path.includes(DEEP) && path.endsWith(`/${ANY}`);
  const trees = paths
    .filter(isTree)
    .map((path) => path.slice(0, path.indexOf(DEEP)))
    .filter(isLiteral);
  return onPaths(proc, [...grep, "-r"], trees) + onPaths(proc, grep, paths);
}

function create(bound: Bound, proc: Process): string {
  const [folder = "."] = bound.literal("Path");
  const paths = bound.has("Name") ? [`${folder}/${bound.literal("Name")[0]}`] : bound.literal("Path");
  const type = bound.value("ItemType")?.toLowerCase() ?? "file";
  const isForced = bound.has("Force");
  if (type.startsWith("d")) onPaths(proc, ["mkdir", "-p"], paths);
  else if (/^[sjh]/.test(type)) onPaths(proc, ["ln", isForced ? "-sfn" : "-sn"], [...bound.literal("Value"), ...paths]);
  else
    proc.write(paths, { content: bound.value("Value") ?? proc.stdin ?? "", change: isForced ? undefined : "create" });
  return paths.map((path) => `${absolute(path, proc)}\n`).join("");
}
