import { either } from "../effects/choices.ts";
import { ANY, derivedFrom, GAP, hasWildcard, SOME, STAR, UNKNOWN } from "../effects/placeholders.ts";
import { encodeWildcards, narrowed } from "../effects/wildcards.ts";
import { basename, dirname, normalize } from "../paths/path.ts";
import { failsIfMissing, lines } from "../programs/builtins.ts";
import type { Process } from "../programs/process.ts";
import type { Bound, Cmdlet } from "./binding.ts";
import { splitWords } from "./cmd.ts";
import { absolute, FILE_CMDLETS } from "./file-cmdlets.ts";
import { captured, printed } from "./values.ts";
import { propertyOf, setVariable } from "./variables.ts";

const PATH = "Path@ LiteralPath|PSPath|lp= Force";
const LAST_STAR = new RegExp(`/[${ANY}${STAR}]$`, "gm");

const changesFolder = (builtin: string, aliases: string): Cmdlet => ({
  aliases,
  parameters: `${PATH} StackName=`,
  run: (bound, proc) => proc.runHere([builtin, ...bound.paths(proc.stdin).slice(0, 1)]),
});

const locates: Cmdlet = {
  parameters: PATH,
  run: (bound, proc) =>
    printed(
      bound
        .paths(proc.stdin)
        .map((path) => absolute(path, proc))
        .join(GAP),
    ),
};

/** Writes past the pipeline, straight to the screen. */
const announces: Cmdlet = {
  parameters: "Message|Object@ ForegroundColor= BackgroundColor= Separator=",
  run: (bound, { recorder, stdin = "" }) => void recorder.show(stdin + bound.value("Message")),
};

const keepsQuiet: Cmdlet = { parameters: "", run: () => `${UNKNOWN}\n` };

const fetches: Cmdlet = {
  parameters:
    "Uri@ OutFile= InFile= Method= Body= Form= Headers= ContentType= UserAgent= TimeoutSec= Token= UseBasicParsing",
  run(bound, proc) {
    const option = (flag: string, values: readonly (string | undefined)[]) =>
      values.flatMap((value) => (value ? [flag, value] : []));
    return proc.run([
      ...["curl", ...option("-X", [bound.value("Method")?.toUpperCase()])],
      ...option("--data-raw", [bound.value("Body") ?? bound.value("Form") ?? proc.stdin]),
      ...option("-T", bound.literal("InFile")),
      ...option("-o", bound.literal("OutFile")),
      ...bound.items("Uri"),
    ]);
  },
};

const runsBlock: Cmdlet = {
  parameters: "ScriptBlock|Expression@ ComputerName|cn|HostName|VMName|Session= ArgumentList=",
  run(bound, proc) {
    const shell = proc.shell.fork();
    if (bound.has("ComputerName")) Object.assign(shell, { cwd: UNKNOWN, remote: "host" });
    return proc.recorder.flow.aside(() =>
      bound
        .blocks("ScriptBlock")
        .map((block) => bound.follow(block, shell))
        .join(""),
    );
  },
};

const CMDLETS: Readonly<Record<string, Cmdlet>> = {
  ...FILE_CMDLETS,
  "Set-Location": changesFolder("cd", "sl cd chdir"),
  "Push-Location": changesFolder("pushd", "pushd"),
  "Pop-Location": changesFolder("popd", "popd"),
  "Get-Location": { aliases: "gl pwd", parameters: "", run: (_, { cwd }) => `${cwd}\n` },
  "Get-Item": { ...locates, aliases: "gi" },
  "Resolve-Path": { ...locates, aliases: "rvpa" },
  "Convert-Path": locates,
  "Test-Path": {
    parameters: `${PATH} PathType=`,
    run(bound, proc) {
      const [path, other] = bound.paths();
      if (path && !other) failsIfMissing(path, proc.shell);
      return `${UNKNOWN}\n`;
    },
  },
  "Join-Path": {
    parameters: "Path@ ChildPath@ AdditionalChildPath@",
    run(bound, { stdin = UNKNOWN }) {
      const rest = [bound.value("ChildPath") ?? "", bound.value("AdditionalChildPath") ?? []].flat().join(GAP);
      const folders = (bound.value("Path") ?? captured(stdin)).split(GAP);
      return printed(folders.map((folder) => `${folder}/${rest.replaceAll(GAP, "/")}`).join(GAP));
    },
  },
  "Split-Path": {
    parameters: `${PATH} Parent Leaf`,
    run(bound, { stdin }) {
      const part = (path: string) =>
        bound.has("Leaf") ? basename(path) : path.includes("/") ? dirname(path) : UNKNOWN;
      return printed(bound.paths(stdin).map(normalize).map(part).join(GAP));
    },
  },
  "New-TemporaryFile": { parameters: "", run: (_, proc) => proc.run(["mktemp"]) },
  "Write-Output": {
    aliases: "echo write",
    parameters: "InputObject@",
    run: (bound, { stdin = "" }) => stdin + printed(bound.value("InputObject") ?? ""),
  },
  "Write-Host": announces,
  "Write-Warning": announces,
  "Write-Error": announces,
  "Out-Host": announces,
  "Out-Null": { parameters: "", run: () => "" },
  "Measure-Object": { ...keepsQuiet, aliases: "measure" },
  "Get-FileHash": keepsQuiet,
  "Sort-Object": { aliases: "sort", parameters: "Property@ Descending Unique", run: (_, proc) => proc.stdin },
  "Select-Object": {
    aliases: "select",
    parameters: "Property@ ExpandProperty= First= Last= Skip= Index=",
    run(bound, proc) {
      const items = bound.has("First", "Last", "Skip", "Index") ? someOf(proc) : (proc.stdin ?? "");
      const name = bound.value("ExpandProperty");
      return name ? printed(propertyOf(captured(items), name.toLowerCase(), proc.shell)) : items;
    },
  },
  "Where-Object": { aliases: "where ?", parameters: "Property|FilterScript@ Value@", run: filter },
  "ForEach-Object": {
    aliases: "foreach %",
    parameters: "Process|Begin|End|Parallel|MemberName@ ThrottleLimit=",
    run(bound, { shell, stdin, recorder }) {
      const item = either(lines(stdin), shell.budget) || UNKNOWN;
      const name = bound.value("Process");
      const { flow } = recorder;
      if (name) return printed(propertyOf(item, name.toLowerCase(), shell));
      return flow.aside(() =>
        bound
          .blocks("Process")
          .map((block) => bound.follow(block, shell, item))
          .join(""),
      );
    },
  },
  "Set-Variable": {
    aliases: "sv set New-Variable",
    parameters: "Name@ Value@ Scope= Option=",
    run: (bound, { shell }) => setVariable(bound.value("Name") ?? "", bound.value("Value") ?? UNKNOWN, shell),
  },
  "Set-Alias": {
    aliases: "sal New-Alias",
    parameters: "Name@ Value@ Scope= Option=",
    run: (bound, { shell }) => void shell.set(`alias:${bound.value("Name")?.toLowerCase()}`, bound.value("Value")),
  },
  "Invoke-Expression": {
    aliases: "iex",
    parameters: "Command@",
    run: (bound, proc) => runHere(bound.value("Command") ?? proc.takeScript(undefined), proc),
  },
  "Invoke-Command": { ...runsBlock, aliases: "icm" },
  "Start-Job": runsBlock,
  "Start-Process": {
    aliases: "saps start",
    parameters:
      "FilePath@ ArgumentList|Args@ WorkingDirectory= RedirectStandardOutput= RedirectStandardError= WindowStyle= Verb= Wait NoNewWindow PassThru",
    run(bound, proc) {
      proc.enter(bound.literal("WorkingDirectory")[0] ?? "");
      const argv = [...bound.literal("FilePath"), ...splitWords(bound.items("ArgumentList").join(" "))];
      const content = proc.recorder.flow.aside(() => proc.run(argv));
      proc.write(bound.literal("RedirectStandardError"));
      return bound.has("RedirectStandardOutput")
        ? proc.write(bound.literal("RedirectStandardOutput"), { content })
        : content;
    },
  },
  "Invoke-WebRequest": { ...fetches, aliases: "iwr curl wget" },
  "Invoke-RestMethod": { ...fetches, aliases: "irm" },
};

const BY_NAME = new Map(
  Object.entries(CMDLETS).flatMap(([name, cmdlet]) =>
    `${name} ${cmdlet.aliases ?? ""}`
      .trim()
      .split(" ")
      .map((spelling) => [spelling.toLowerCase(), { name, cmdlet }] as const),
  ),
);

/** One that is not in the table prints something made from its input, and may run the blocks that it is given. */
const OTHER: Cmdlet = {
  parameters: "InputObject@",
  run(bound, { shell, stdin = "", recorder }) {
    const followed = bound
      .blocks("InputObject")
      .map((block) => recorder.flow.aside(() => bound.follow(block, shell, UNKNOWN)));
    return `${derivedFrom(stdin + followed.join("") + bound.value("InputObject"))}\n`;
  },
};

/** The cmdlet with this name or alias. Any name of the form Verb-Noun is one, unless it is all in lower case. */
export function cmdletNamed(written: string): { readonly name: string; readonly cmdlet: Cmdlet } | undefined {
  const name = written.replace(/^Microsoft\.[\w.]+\\/i, "");
  return BY_NAME.get(name.toLowerCase()) ?? (/^[A-Z][A-Za-z]+-\w+$/.test(name) ? { name, cmdlet: OTHER } : undefined);
}

const runHere = (text: string, { shell }: Process) => shell.session.windows()?.runPowerShell(text, shell, undefined);

/** What is left of a listing when only some of it passes. */
const someOf = ({ stdin = "" }: Process) => narrowed(stdin).replace(LAST_STAR, `/${SOME}`);

function filter(bound: Bound, proc: Process): string {
  const { shell, stdin = "", recorder } = proc;
  const [block] = bound.blocks("Property");
  if (block) recorder.flow.aside(() => bound.follow(block, shell, either(lines(stdin), shell.budget) || UNKNOWN));
  // A test of the name alone says which files pass.
  const test = /^(?:\$_\.)?(name|extension) -(?:like|eq) ['"]?([\w.*?-]+)['"]?$/i.exec(
    block?.source ?? bound.words.join(" "),
  );
  if (!test || !hasWildcard(stdin)) return someOf(proc);
  const name = encodeWildcards(`${test[1]?.toLowerCase() === "name" ? "" : "*"}${test[2]}`);
  return stdin.replace(LAST_STAR, () => `/${name}`);
}
