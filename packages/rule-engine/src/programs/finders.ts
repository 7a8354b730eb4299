import { ANY, DEEP, UNKNOWN } from "../effects/marks.ts";
import { globFor, markWildcards, selectedBy } from "../effects/wildcards.ts";
import type { Call } from "../shell/call.ts";
import type { Programs } from "./program.ts";
import { forEach } from "./repeaters.ts";

const NAME_TEST = /^-i?(?:name|path|wholename|regex)$/;
/** The other tests of `find` that leave some files out. */
const OTHER_TEST =
  /^-(?:i?lname|[acm](?:time|min)|[ac]?newer\w*|empty|size|perm|user|group|links|inum|samefile|xtype)$/;

/** Programs that select files. */
export const FINDERS: Programs = {
  "find gfind bfs": { style: "go", act: find },
  "fd fdfind": { options: "e|extension= t|type= E|exclude= d|max-depth= g|glob x|exec X|exec-batch", act: fd },
};

function find(call: Call): string {
  const words = call.argv.slice(1).filter((word, index) => index > 1 || !/^-[HLPEXdsx]$/.test(word));
  const start = words.findIndex((word) => /^[-(!]/.test(word));
  const named = start < 0 ? words : words.slice(0, start);
  const selection = new Selection(named.length > 0 ? named : ["."], words, call);
  let negatedGroups = 0;
  let output: string | undefined;

  for (let at = named.length; at < words.length; at++) {
    const word = words[at] ?? "";
    const isNegated = negatedGroups > 0 || words[at - 1] === "!" || words[at - 1] === "-not";
    if (word === "(" && isNegated) negatedGroups++;
    else if (word === ")" && negatedGroups > 0) negatedGroups--;
    else if (word === "-prune" && words[at + 1] === "-o") selection.globs = [];
    else if (NAME_TEST.test(word)) selection.narrow(word, words[++at] ?? "", isNegated);
    else if (OTHER_TEST.test(word) || (word === "-type" && !/^[fd]$/.test(words[at + 1] ?? "")))
      selection.isAll = false;
    else if (word === "-delete") output = call.delete(selection.paths()) ?? output ?? "";
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const first = at + 1;
      while (at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}")) at++;
      output = (output ?? "") + forEach(selection.paths(), words.slice(first, at), "{}", call);
    }
  }
  // What it prints may still be filtered further on, so it never stands for everything.
  selection.isAll = false;
  return output ?? `${selection.paths().join("\n")}\n`;
}

/** The files that the tests of a `find` have let through so far. */
class Selection {
  globs: string[] = [];
  isAll: boolean;
  readonly #roots: readonly string[];
  readonly #depth: string | undefined;
  readonly #call: Call;

  constructor(roots: readonly string[], words: readonly string[], call: Call) {
    const settingOf = (option: string) => words.find((_, index) => words[index - 1] === option);
    this.#roots = Number(settingOf("-mindepth")) > 1 ? roots.map((root) => `${root}/${UNKNOWN}`) : roots;
    this.#call = call;
    this.#depth = settingOf("-maxdepth");
    this.isAll = this.#depth === undefined || settingOf("-type") !== "f";
  }

  narrow(test: string, pattern: string, isNegated: boolean): void {
    if (pattern === "*") return;
    this.isAll = false;
    const glob = test.endsWith("regex") ? globFor(`${pattern.replace(/^\.\*\/?/, "")}$`) : pattern.replace(/^\*\//, "");
    if (!isNegated) this.globs.push(test.startsWith("-i") ? glob.toLowerCase() : glob);
  }

  paths(): string[] {
    return this.#roots.flatMap((root) => {
      this.#call.recorder.budget.spend(100 * this.globs.length);
      if (this.globs.length > 0) return this.globs.map((glob) => selectedBy(root, glob));
      return this.#depth === "0" ? root : `${root}/${DEEP}/${this.isAll ? ANY : UNKNOWN}`;
    });
  }
}

function fd(call: Call): string {
  const { argv, args } = call;
  const exec = argv.findIndex((word) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(word));
  const command = exec < 0 ? [] : argv.slice(exec + 1).filter((word) => word !== ";");
  const [pattern = "", ...roots] = args.rest.slice(
    0,
    args.rest.length - command.filter((word) => !word.startsWith("-")).length,
  );
  const name =
    markWildcards(args.has("-g") ? pattern : globFor(pattern)) + (args.has("-e") ? `.${args.last("-e")}` : "");
  const found = (roots.length > 0 ? roots : ["."]).map((root) => `${root}/${DEEP}/${name}`);
  if (exec < 0) return `${found.join("\n")}\n`;
  return forEach(found, command.some((word) => word.includes("{}")) ? command : [...command, "{}"], "{}", call);
}
