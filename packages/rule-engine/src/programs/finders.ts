import type { Filter } from "../effects/effect.ts";
import { locate } from "../effects/locate.ts";
import { ANY, DEEP, FILTER, noted, SOME, UNKNOWN } from "../effects/placeholders.ts";
import { toGlob } from "../effects/selection.ts";
import { encodeWildcards, globFor, selectedBy } from "../effects/wildcards.ts";
import { normalize } from "../paths/path.ts";
import type { Process } from "./process.ts";
import type { Programs } from "./program.ts";
import { forEach } from "./repeaters.ts";

const NAME_TEST = /^-i?(?:name|path|wholename|regex)$/;
/** The other tests of `find` that leave some files out. */
const OTHER_TEST =
  /^-(?:i?lname|[acm](?:time|min)|[ac]?newer\w*|empty|size|perm|user|group|links|inum|samefile|xtype)$/;

const TYPES = new Map<string, Filter["type"]>([
  ["f", "file"],
  ["d", "dir"],
]);

/** Programs that select files. */
export const FINDERS: Programs = {
  "find gfind bfs": { style: "go", act: find },
  "fd fdfind": { options: "e|extension= t|type= E|exclude= d|max-depth= g|glob x|exec X|exec-batch", act: fd },
};

function find(proc: Process): string {
  const words = proc.argv.slice(1).filter((word, index) => index > 1 || !/^-[HLPEXdsx]$/.test(word));
  const start = words.findIndex((word) => /^[-(!]/.test(word));
  const named = start < 0 ? words : words.slice(0, start);
  const selection = new Selection(named.length > 0 ? named : ["."], words, proc);
  let negatedGroups = 0;
  let output: string | undefined;

  for (let at = named.length; at < words.length; at++) {
    const word = words[at] ?? "";
    const isNegated = negatedGroups > 0 || words[at - 1] === "!" || words[at - 1] === "-not";
    if (word === "(" && isNegated) negatedGroups++;
    else if (word === ")" && negatedGroups > 0) negatedGroups--;
    else if (word === "-prune" && words[at + 1] === "-o") selection.prune();
    else if (NAME_TEST.test(word)) selection.narrow(word, words[++at] ?? "", isNegated);
    else if (word === "-empty" && !isNegated && !words.includes("-o")) selection.restrict({ empty: true });
    else if (OTHER_TEST.test(word) || (word === "-type" && !/^[fd]$/.test(words[at + 1] ?? "")))
      selection.isAll = false;
    else if (word === "-delete")
      output =
        proc.delete(selection.paths(), { change: selection.filter.type === "dir" ? "prune" : "remove" }) ??
        output ??
        "";
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const first = at + 1;
      while (at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}")) at++;
      output = (output ?? "") + forEach(selection.paths(), words.slice(first, at), "{}", proc);
    }
  }
  return output ?? `${selection.paths().join("\n")}\n`;
}

/** The files that the tests of a `find` have let through so far. */
class Selection {
  isAll: boolean;
  filter: Filter;
  #globs: string[] = [];
  #excepted: string[] = [];
  readonly #roots: readonly string[];
  /** With `-o`, a test need not apply to all that is selected. */
  readonly #hasAlternatives: boolean;
  readonly #proc: Process;

  constructor(roots: readonly string[], words: readonly string[], proc: Process) {
    const settingOf = (option: string) => words.find((_, index) => words[index - 1] === option);
    this.#roots = Number(settingOf("-mindepth")) > 1 ? roots.map((root) => `${root}/${UNKNOWN}`) : roots;
    this.#proc = proc;
    this.#hasAlternatives = words.some((word, index) => /^-or?$/.test(word) && words[index - 1] !== "-prune");
    const maxDepth = Number(settingOf("-maxdepth"));
    const at = words.indexOf("-type");
    const isSole =
      at === words.lastIndexOf("-type") && at > words.indexOf("-prune") && !/^(?:!|-not)$/.test(words[at - 1] ?? "");
    const type = isSole && !this.#hasAlternatives && TYPES.get(words[at + 1] ?? "");
    this.filter = { ...(type && { type }), ...(maxDepth >= 0 && { maxDepth }) };
    this.isAll = !(maxDepth >= 0) || settingOf("-type") !== "f";
  }

  narrow(test: string, pattern: string, isNegated: boolean): void {
    if (pattern === "*") return;
    this.isAll = false;
    const written = test.endsWith("regex")
      ? globFor(`${pattern.replace(/^\.\*\/?/, "")}$`)
      : pattern.replace(/^\*\//, "");
    // In `-path`, a star also matches slashes.
    const glob = /path|wholename/.test(test) ? this.#belowRoot(written).replace(/\/\*$/, "/**/*") : written;
    if (!isNegated) this.#globs.push(test.startsWith("-i") ? glob.toLowerCase() : glob);
    else if (!this.#hasAlternatives && !glob.includes(UNKNOWN)) this.#excepted.push(glob);
  }

  restrict(filter: Filter): void {
    this.isAll = false;
    this.filter = { ...this.filter, ...filter };
  }

  /** What was selected so far is left out, with all that it contains. */
  prune(): void {
    this.#excepted = this.#globs.filter((glob) => !glob.includes(UNKNOWN)).map((glob) => `${glob}/**`);
    this.#globs = [];
  }

  paths(): string[] {
    const { recorder } = this.#proc;
    return this.#roots.flatMap((root) => {
      recorder.budget.spend(100 * (this.#globs.length + this.#excepted.length));
      if (this.filter.maxDepth === 0 && this.#globs.length === 0) return root;
      const base = toGlob(normalize(locate(root, this.#proc)));
      const except = this.#excepted.map((glob) => `${base}/**/${glob}`);
      const filter = { ...this.filter, ...(except.length > 0 && { except }) };
      const deep = DEEP + (Object.keys(filter).length > 0 ? noted(FILTER, recorder.filters.push(filter) - 1) : "");
      if (this.#globs.length === 0) return `${root}/${deep}/${this.isAll ? ANY : SOME}`;
      return this.#globs.map((glob) => selectedBy(root, glob, deep));
    });
  }

  /** A pattern of `-path` begins with the folder as `find` was given it. */
  #belowRoot(pattern: string): string {
    const start = this.#roots.map((root) => root.replace(/\/?$/, "/")).find((root) => pattern.startsWith(root));
    return pattern.slice(start?.length);
  }
}

function fd(proc: Process): string {
  const { argv, args } = proc;
  const exec = argv.findIndex((word) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(word));
  const command = exec < 0 ? [] : argv.slice(exec + 1).filter((word) => word !== ";");
  const [pattern = "", ...roots] = args.rest.slice(
    0,
    args.rest.length - command.filter((word) => !word.startsWith("-")).length,
  );
  const name =
    encodeWildcards(args.has("-g") ? pattern : globFor(pattern)) + (args.has("-e") ? `.${args.last("-e")}` : "");
  const found = (roots.length > 0 ? roots : ["."]).map((root) => `${root}/${DEEP}/${name}`);
  if (exec < 0) return `${found.join("\n")}\n`;
  return forEach(found, command.some((word) => word.includes("{}")) ? command : [...command, "{}"], "{}", proc);
}
