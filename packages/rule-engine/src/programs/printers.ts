import { locate } from "../effects/locate.ts";
import { ANY, derivedFrom, hasWildcard, SOME, STAR, UNKNOWN } from "../effects/placeholders.ts";
import { basename, dirname, normalize } from "../paths/path.ts";
import type { Process } from "./process.ts";
import type { Act, Programs } from "./program.ts";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", 0: "\n", "\\": "\\" };

const eachOperand =
  (print: (operand: string, proc: Process) => string): Act =>
  (proc) =>
    proc.args.rest.map((operand) => `${print(operand, proc)}\n`).join("");

/** Programs whose output can be told from their arguments, and so can be followed into another command. */
export const PRINTERS: Programs = {
  "echo print": { own: 0, act: echo },
  printf: { options: "v=", own: 0, act: printf },
  pwd: { act: ({ cwd }) => `${cwd}\n` },
  whoami: { act: ({ recorder }) => `${basename(recorder.workspace.home)}\n` },
  which: { act: eachOperand((name) => name) },
  "realpath readlink": { act: eachOperand((path, proc) => normalize(proc.stat(path)?.realPath ?? locate(path, proc))) },
  dirname: { act: eachOperand(folderOf) },
  basename: { act: ({ args }) => `${args.rest.length === 1 ? basename(normalize(args.rest[0] ?? "")) : UNKNOWN}\n` },
  printenv: {
    act: ({ args, shell }) =>
      `${args.rest.map((name) => shell.get(name) ?? shell.unknown(name)).join("\n") || derivedFrom(shell.session.loaded)}\n`,
  },
  mktemp: {
    options: "d|directory p= tmpdir? t suffix=",
    act({ args, shell }) {
      const [template] = args.rest;
      const isTemporary = template === undefined || args.has("-t", "--tmpdir");
      const folder = args.last("-p") ?? args.last("--tmpdir") ?? (isTemporary ? (shell.get("TMPDIR") ?? "/tmp") : "");
      return `${folder && `${folder}/`}${(template ?? "tmp.").replace(/XXX.*/s, "")}${UNKNOWN}\n`;
    },
  },
  "ls du": { act: list },
};

function list({ name, argv, args }: Process): string {
  const isWholeFolder = name === "ls" && argv.slice(1).every((word) => /^(?:-[1Aartp]+|\.\/?)$/.test(word));
  if (isWholeFolder) return `./${args.has("-a", "-A") ? ANY : STAR}\n`;
  const named = args.rest.filter((path) => args.has("-d") || hasWildcard(path) || /(?:^|\/)\.\w[^/]*$/.test(path));
  return `${named.join("\n") || `./${SOME}`}\n`;
}

function echo({ argv }: Process): string {
  const start = argv.findIndex((word, index) => index > 0 && !/^-[neE]+$/.test(word));
  const flags = argv.slice(1, start).join("");
  const text = start < 0 ? "" : argv.slice(start).join(" ");
  return (flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n");
}

function printf({ args, shell, recorder }: Process): string {
  const [format = "", ...values] = args.rest;
  const template = unescaped(format);
  let [output, used] = ["", 0];
  do {
    recorder.budget.spend(template.length);
    output += template.replace(/%[-+ #\d.]{0,12}([a-z%])/gi, (_, type: string) => {
      if (type === "%") return "%";
      const value = values[used++] ?? "";
      return type === "b" ? unescaped(value) : value;
    });
  } while (used > 0 && used < values.length);

  const variable = args.last("-v");
  if (variable) shell.set(variable, output);
  return variable ? "" : output;
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/g, (sequence, letter: string) => ESCAPES[letter] ?? sequence);
}

function folderOf(word: string): string {
  const path = normalize(word);
  if (path.includes("/")) return dirname(path);
  return path.includes(UNKNOWN) ? UNKNOWN : ".";
}
