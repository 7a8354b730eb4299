import { derivedFrom, hasWildcard, UNKNOWN } from "../effects/placeholders.ts";
import { followCode } from "./code.ts";
import type { Process } from "./process.ts";
import type { Act, Program, Programs } from "./program.ts";

/** Prints some of the lines of its files. */
const passes: Act = (proc) => proc.read(proc.args.rest);
/** Prints all of them, so a listing of a whole folder still is one. */
const keeps = (proc: Process, files = proc.args.rest) => (files.length > 0 ? proc.read(files) : (proc.stdin ?? ""));
/** Prints something made from its files. */
const converts: Act = (proc) => reshaped(proc.read(proc.args.rest));
/** For a filter that may print each line only up to its first `=`. */
export const namesIf = (dropsValues: boolean, text = "", { recorder }: Process): string =>
  dropsValues ? recorder.withoutValues(text) : text;
/** Takes its input in without giving it away. */
const QUIET: Program = { act: () => `${UNKNOWN}\n` };

/** Programs that print what is in files. */
export const READERS: Programs = {
  "cat gcat tac less more most view zcat gzcat bzcat xzcat zstdcat zless zmore": { act: keeps },
  "head tail ghead gtail": { options: "n|lines= c|bytes= s|sleep-interval= pid=", act: passes },
  "bat batcat": { options: "l|language= r|line-range= style= theme= paging= color=", act: passes },
  sort: {
    options: "o|output= k|key= t|field-separator= T|temporary-directory= S|buffer-size= parallel=",
    act: (proc) => toOutput(proc, keeps(proc)),
  },
  shuf: {
    options: "o|output= n|head-count=",
    act: (proc) => toOutput(proc, (proc.args.has("-n") ? passes : keeps)(proc)),
  },
  uniq: {
    options: "f|skip-fields= s|skip-chars= w|check-chars=",
    act: (proc) => keeps(proc, proc.args.rest.slice(0, 1)),
  },
  cut: {
    options: "d|delimiter= f|fields= c|characters= b|bytes=",
    act(proc) {
      const { args } = proc;
      return namesIf(args.has("-d==") && args.has("-f=1") && !args.has("--complement"), converts(proc), proc);
    },
  },
  "base64 base32 basenc iconv": { options: "w|wrap= o|output= f= t=", act: (proc) => toOutput(proc, converts(proc)) },
  "nl rev od xxd hexdump hd strings fold fmt pr expand unexpand column paste join comm look uuencode pv ccat glow pygmentize highlight xmllint":
    { act: converts },
  "diff sdiff diff3 colordiff delta difft icdiff vimdiff": {
    options: "q|brief r|recursive x|exclude= X|exclude-from= I|ignore-matching-lines= W|width= U= L|label=",
    act: (proc) => (proc.args.has("-q") ? `${UNKNOWN}\n` : converts(proc)),
  },
  "vi vim nvim nano emacs ed ex": { options: "c= u= S=", act: converts },
  "gzip gunzip bzip2 xz zstd": {
    options: "c|stdout",
    act: (proc) => (proc.args.has("-c") || proc.stdin ? converts(proc) : ""),
  },
  tr: {
    act: ({ args, stdin = "" }) =>
      args.rest.every((set) => /^(?:\\[n0r]|\s)$/.test(set)) ? stdin : derivedFrom(stdin),
  },
  tee: { options: "a|append", act: tee },
  sponge: {
    options: "a|append",
    act: (proc) =>
      proc.args.has("-a") || proc.args.rest.length === 0 ? tee(proc) : rewrite(proc, proc.args.rest, proc.stdin),
  },
  "sed gsed": { options: "i|in-place? e|expression= f|file= n|quiet|silent l|line-length=", style: "gnu", act: sed },
  "awk gawk mawk nawk": { options: "F|field-separator= v|assign= f|file= i|include= e|source=", own: 0, act: awk },
  "jq gojq jaq": {
    options: "f|from-file= L= indent= arg== argjson== rawfile== slurpfile== n|null-input",
    act(proc) {
      const { args } = proc;
      const files = args.has("--args", "--jsonargs") ? [] : args.rest.slice(args.has("-f") ? 0 : 1);
      return `${derivedFrom(proc.read([...files, ...args.all("--rawfile"), ...args.all("--slurpfile")]))}\n`;
    },
  },
  "yq tomlq xq": {
    options: "i|inplace|in-place o|output-format= p|input-format= I|indent=",
    act(proc) {
      const words = proc.args.rest.slice(/^(?:e|ea|eval|eval-all)$/.test(proc.args.rest[0] ?? "") ? 1 : 0);
      return edit(proc, words.length === 1 && !proc.stdin ? words : words.slice(1), proc.args.has("-i"));
    },
  },
  dd: {
    act(proc) {
      const named = (key: string) => proc.args.rest.filter((word) => word.startsWith(key)).map((word) => word.slice(3));
      const content = proc.read(named("if="));
      return named("of=").length > 0
        ? proc.write(named("of="), {
            content,
            change: proc.args.rest.some((word) => /^oflag=.*append/.test(word)) ? "append" : undefined,
          })
        : content;
    },
  },
  openssl: {
    options: "in= out= keyout=",
    style: "go",
    act(proc) {
      const { args } = proc;
      const isKey = /^(?:rsa|ec|dsa|pkey|pkcs8|pkcs12|base64|enc)$/.test(args.rest[0] ?? "");
      const isHidden = args.has("-pubout", "-pubin") || (args.has("-noout") && !args.has("-text"));
      const content = isKey && !isHidden ? derivedFrom(proc.read(args.all("--in"))) : UNKNOWN;
      proc.write([...args.all("--out"), ...args.all("--keyout")], { content });
      return args.has("--out") ? "" : content;
    },
  },
  "wc cmp cksum md5 md5sum shasum sha1sum sha256sum sha512sum b2sum file stat ssh-add": QUIET,
  "ssh-keygen": {
    options: "f= t= b= C= N= P= m= a= E= F= R= s= I= n= V= O= Y=",
    act(proc) {
      // Its other modes work on a key or a list of hosts that is there.
      const makesKey = !proc.args.has(..."-y -l -p -e -i -c -B -F -R -H -s -Y -L -A -r -Q".split(" "));
      const path = proc.args.last("-f") ?? `${proc.shell.get("HOME")}/.ssh/id_${proc.args.last("-t") ?? "ed25519"}`;
      if (makesKey) proc.write([path, `${path}.pub`]);
      return `${UNKNOWN}\n`;
    },
  },
};

/** Changes files in place, or prints something made from them. */
export function edit(proc: Process, files: readonly string[], inPlace: boolean): string | undefined {
  return inPlace ? proc.write(files, { change: "edit" }) : reshaped(proc.read(files));
}

/** What a filter makes of text. A list of paths that is known only by its shape probably keeps that shape. */
function reshaped(text: string): string {
  return `${[derivedFrom(text), ...text.split("\n").filter(hasWildcard)].join("\n")}\n`;
}

function toOutput(proc: Process, content: string | undefined): string | undefined {
  return proc.args.has("--output") ? rewrite(proc, proc.args.all("--output"), content) : content;
}

/** Writes once all input is read, so a file may be among its own sources. */
function rewrite(proc: Process, paths: readonly string[], content = UNKNOWN): undefined {
  for (const path of paths)
    proc.write([path], { content, change: proc.recorder.isMadeFrom(content, path, proc) ? "edit" : undefined });
}

function tee(proc: Process): string | undefined {
  proc.write(proc.args.rest, { content: proc.stdin, change: proc.args.has("-a") ? "append" : undefined });
  return proc.stdin;
}

/** `s/=.*` or `s/([^=]*)=.*`, with a replacement that does not bring the match back. */
const REPLACES_VALUE = /^s([/|#])(?:=|\(=\)|\^?\\?\(\[\^#?=#?\][*+]\\?\)=)\.[*+]\$?\1(?:(?!\1|\\0)[^&])*\1[gp]?$/;

function sed(proc: Process): string | undefined {
  const { args, argv } = proc;
  // On macOS the backup suffix is a word of its own.
  const hasSuffix =
    argv.includes("-i") && /^(?:\.\w+)?$/.test(argv[argv.indexOf("-i") + 1] ?? "-") && args.rest.length > 1;
  const words = args.rest.slice(hasSuffix ? 1 : 0);
  const hasScript = args.has("-e", "-f");
  const files = hasScript ? words : words.slice(1);
  const scripts = hasScript ? args.all("-e") : words.slice(0, 1);
  // `s/^/text/` and `s/.*/text &/` are how commands are built for `| sh`.
  const [, , prefix = ""] = /^s(\W)(?:\^|\^?\.\*\$?)\1([^&]*?)(?:&|\1)/.exec(scripts[0] ?? "") ?? [];
  const dropsValues = scripts.length === 1 && REPLACES_VALUE.test(scripts[0] ?? "");
  if (!args.has("-i")) return prefix + namesIf(dropsValues, edit(proc, files, false), proc);
  return proc.write(files, { change: "edit", content: scripts.map(insertedBy).join("\n") });
}

/** The text that a sed script puts into a file: the right side of `s`, or what follows `a`, `i` or `c`. */
export function insertedBy(script: string): string {
  const [, delimiter, body] = /^(?:\/[^/]*\/|[\d,$]*)\s*(?:s(\W)|[aic]\\?\s*)(.*)/s.exec(script) ?? [];
  return UNKNOWN + ((delimiter ? body?.split(delimiter)[1] : body) ?? "") + UNKNOWN;
}

function awk(proc: Process): string | undefined {
  const { args } = proc;
  const hasScript = args.has("-f", "-e");
  const files = args.rest.slice(hasScript ? 0 : 1).filter((word) => !/^\w+=/.test(word));
  const script = hasScript ? args.all("-e").join("\n") : (args.rest[0] ?? "");
  const prefix = /\bprint "([^"]*)"/.exec(script)?.[1] ?? "";
  const dropsValues = args.has("-F==") && /^[^{};]*\{\s*print \$1(?:[\s,]*"[^"]*")?[\s;]*\}\s*$/.test(script);
  const printed = edit(proc, files, args.last("-i") === "inplace");
  return prefix + followCode(script, "awk", proc) + namesIf(dropsValues, printed, proc);
}
