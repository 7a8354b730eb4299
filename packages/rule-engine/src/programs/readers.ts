import { derivedFrom, hasWildcard, UNKNOWN } from "../effects/marks.ts";
import type { Call } from "../shell/call.ts";
import { followCode } from "./code.ts";
import type { Act, Program, Programs } from "./program.ts";

/** Prints some of the lines of its files. */
const passes: Act = (call) => call.read(call.args.rest);
/** Prints all of them, so a listing of a whole folder still is one. */
const keeps = (call: Call, files = call.args.rest) => (files.length > 0 ? call.read(files) : (call.stdin ?? ""));
/** Prints something made from its files. */
const converts: Act = (call) => reshaped(call.read(call.args.rest));
/** Takes its input in without giving it away. */
const QUIET: Program = { act: () => `${UNKNOWN}\n` };

/** Programs that print what is in files. */
export const READERS: Programs = {
  "cat gcat tac less more most view zcat gzcat bzcat xzcat zstdcat zless zmore": { act: keeps },
  "head tail ghead gtail": { options: "n|lines= c|bytes= s|sleep-interval= pid=", act: passes },
  "bat batcat": { options: "l|language= r|line-range= style= theme= paging= color=", act: passes },
  sort: { options: "o|output= k|key= t|field-separator= T= S=", act: (call) => toOutput(call, keeps(call)) },
  shuf: {
    options: "o|output= n|head-count=",
    act: (call) => toOutput(call, (call.args.has("-n") ? passes : keeps)(call)),
  },
  uniq: { options: "f= s= w=", act: (call) => keeps(call, call.args.rest.slice(0, 1)) },
  cut: { options: "d|delimiter= f|fields= c|characters= b|bytes=", act: converts },
  "base64 base32 basenc iconv": { options: "w|wrap= o|output= f= t=", act: (call) => toOutput(call, converts(call)) },
  "nl rev od xxd hexdump hd strings fold fmt pr expand unexpand column paste join comm look uuencode pv ccat glow pygmentize highlight xmllint":
    { act: converts },
  "diff sdiff diff3 colordiff delta difft icdiff vimdiff": {
    options: "q|brief r|recursive x|exclude= I= U= L|label=",
    act: (call) => (call.args.has("-q") ? `${UNKNOWN}\n` : converts(call)),
  },
  "vi vim nvim nano emacs ed ex": { options: "c= u= S=", act: converts },
  "gzip gunzip bzip2 xz zstd": {
    options: "c|stdout",
    act: (call) => (call.args.has("-c") || call.stdin ? converts(call) : ""),
  },
  tr: {
    act: ({ args, stdin = "" }) =>
      args.rest.every((set) => /^(?:\\[n0r]|\s)$/.test(set)) ? stdin : derivedFrom(stdin),
  },
  tee: { options: "a|append", act: tee },
  sponge: { options: "a|append", act: (call) => (call.args.rest.length > 0 ? void tee(call) : call.stdin) },
  "sed gsed": { options: "i|in-place? e|expression= f|file= n|quiet|silent l=", style: "gnu", act: sed },
  "awk gawk mawk nawk": { options: "F|field-separator= v|assign= f|file= i|include= e|source=", own: 0, act: awk },
  "jq gojq jaq": {
    options: "f|from-file= L= indent= arg== argjson== rawfile== slurpfile== n|null-input",
    act(call) {
      const { args } = call;
      const files = args.has("--args", "--jsonargs") ? [] : args.rest.slice(args.has("-f") ? 0 : 1);
      return `${derivedFrom(call.read([...files, ...args.all("--rawfile"), ...args.all("--slurpfile")]))}\n`;
    },
  },
  "yq tomlq xq": {
    options: "i|inplace|in-place o|output-format= p|input-format= I|indent=",
    act(call) {
      const words = call.args.rest.slice(/^(?:e|ea|eval|eval-all)$/.test(call.args.rest[0] ?? "") ? 1 : 0);
      return edit(call, words.length === 1 && !call.stdin ? words : words.slice(1), call.args.has("-i"));
    },
  },
  dd: {
    act(call) {
      const named = (key: string) => call.args.rest.filter((word) => word.startsWith(key)).map((word) => word.slice(3));
      const content = call.read(named("if="));
      return named("of=").length > 0 ? call.write(named("of="), { content }) : content;
    },
  },
  openssl: {
    options: "in= out= keyout=",
    style: "go",
    act(call) {
      const { args } = call;
      const isKey = /^(?:rsa|ec|dsa|pkey|pkcs8|pkcs12|base64|enc)$/.test(args.rest[0] ?? "");
      const isHidden = args.has("-pubout", "-pubin") || (args.has("-noout") && !args.has("-text"));
      const content = isKey && !isHidden ? derivedFrom(call.read(args.all("--in"))) : UNKNOWN;
      call.write([...args.all("--out"), ...args.all("--keyout")], { content });
      return args.has("--out") ? "" : content;
    },
  },
  "wc cmp cksum md5 md5sum shasum sha1sum sha256sum sha512sum b2sum file stat ssh-add ssh-keygen": QUIET,
};

/** Changes files in place, or prints something made from them. */
export function edit(call: Call, files: readonly string[], inPlace: boolean): string | undefined {
  return inPlace ? call.write(files) : reshaped(call.read(files));
}

/** What a filter makes of text. A list of paths that is known only by its shape probably keeps that shape. */
function reshaped(text: string): string {
  return `${[derivedFrom(text), ...text.split("\n").filter(hasWildcard)].join("\n")}\n`;
}

function toOutput(call: Call, content: string | undefined): string | undefined {
  return call.args.has("--output") ? call.write(call.args.all("--output"), { content }) : content;
}

function tee(call: Call): string | undefined {
  call.write(call.args.rest, { content: call.stdin, append: call.args.has("-a") });
  return call.stdin;
}

function sed(call: Call): string | undefined {
  const { args, argv } = call;
  // On macOS the backup suffix is a word of its own.
  const hasSuffix =
    argv.includes("-i") && /^(?:\.\w+)?$/.test(argv[argv.indexOf("-i") + 1] ?? "-") && args.rest.length > 1;
  const words = args.rest.slice(hasSuffix ? 1 : 0);
  const hasScript = args.has("-e", "-f");
  const files = hasScript ? words : words.slice(1);
  const scripts = hasScript ? args.all("-e") : words.slice(0, 1);
  // `s/^/text/` and `s/.*/text &/` are how commands are built for `| sh`.
  const [, , prefix = ""] = /^s(\W)(?:\^|\^?\.\*\$?)\1([^&]*?)(?:&|\1)/.exec(scripts[0] ?? "") ?? [];
  if (!args.has("-i")) return prefix + edit(call, files, false);
  return call.write(files, { content: scripts.map(insertedBy).join("\n") });
}

/** The text that a sed script puts into a file: the right side of `s`, or what follows `a`, `i` or `c`. */
export function insertedBy(script: string): string {
  const [, delimiter, body] = /^(?:\/[^/]*\/|[\d,$]*)\s*(?:s(\W)|[aic]\\?\s*)(.*)/s.exec(script) ?? [];
  return UNKNOWN + ((delimiter ? body?.split(delimiter)[1] : body) ?? "") + UNKNOWN;
}

function awk(call: Call): string | undefined {
  const { args } = call;
  const hasScript = args.has("-f", "-e");
  const files = args.rest.slice(hasScript ? 0 : 1).filter((word) => !/^\w+=/.test(word));
  const script = hasScript ? args.all("-e").join("\n") : (args.rest[0] ?? "");
  const prefix = /\bprint "([^"]*)"/.exec(script)?.[1] ?? "";
  return prefix + followCode(script, "awk", call) + (edit(call, files, args.last("-i") === "inplace") ?? "");
}
