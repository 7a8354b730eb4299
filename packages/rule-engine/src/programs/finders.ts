import { ANY, DEEP, isLiteral, UNKNOWN } from "../effects/marks.ts";
import { markWildcards, selectedBy } from "../effects/wildcards.ts";
import type { Call } from "../shell/call.ts";
import { lines } from "./builtins.ts";
import type { Programs } from "./program.ts";

/** Tests of `find` that leave some files out. */
const NARROWS =
  /^-(?:i?(?:l?name|path|wholename|regex)|[acm](?:time|min)|[ac]?newer\w*|empty|size|perm|user|group|links|inum|samefile|xtype)$/;

/** Programs that select files, and those that run a command on each item of a list. */
export const FINDERS: Programs = {
  "find gfind bfs": { style: "go", act: find },
  "fd fdfind": { options: "e|extension= t|type= E|exclude= d|max-depth= g|glob x|exec X|exec-batch", act: fd },
  "xargs gxargs": {
    options: "I|J= i|replace? n|max-args= P|max-procs= L= s= d|delimiter= E= a|arg-file= 0|null",
    own: 0,
    act(call) {
      const { args } = call;
      const input = lines(args.has("-a") ? call.read(args.all("-a")) : call.stdin);
      const command = args.rest.length > 0 ? args.rest : ["echo"];
      const placeholder = args.last("-I") ?? args.last("-i") ?? (args.has("-i") ? "{}" : "");
      call.stdin = undefined;
      if (placeholder) return forEach(input, command, placeholder, call);
      const items = args.has("-0", "-d") ? input : input.flatMap(splitItems);
      return args.last("-n") === "1"
        ? forEach(items, [...command, "{}"], "{}", call)
        : call.run([...command, ...items]);
    },
  },
  parallel: {
    options: "j|jobs|P= n= N= I= halt= delay=",
    own: 0,
    act(call) {
      const { rest } = call.args;
      const split = rest.includes(":::") ? rest.indexOf(":::") : rest.length;
      const items = split < rest.length ? rest.slice(split + 1) : lines(call.stdin);
      const command = rest.slice(0, split).join(" ");
      call.stdin = undefined;
      const template = command.includes("{}") ? command : `${command} {}`;
      return items.map((item) => call.script(template.split("{}").join(item))).join("");
    },
  },
};

function forEach(items: readonly string[], command: readonly string[], placeholder: string, call: Call): string {
  return items.map((item) => call.run(command.map((word) => word.split(placeholder).join(item)))).join("");
}

function splitItems(line: string): string[] {
  return (line.match(/"[^"]*"?|'[^']*'?|\S+/g) ?? []).map((item) => item.replace(/^["']|["']$/g, ""));
}

function find(call: Call): string {
  const words = call.argv.slice(1).filter((word, index) => index > 1 || !/^-[HLPEXdsx]$/.test(word));
  const start = words.findIndex((word) => /^[-(!]/.test(word));
  const named = start < 0 ? words : words.slice(0, start);
  const roots = named.length > 0 ? named : ["."];
  let names: string[] = [];
  let [narrowed, hasAction, negatedGroups, output] = [false, false, 0, ""];
  const isShallow = words[words.indexOf("-maxdepth") + 1] === "1" && words[words.indexOf("-type") + 1] === "f";

  const selection = (isEverything: boolean) =>
    roots.flatMap((root) => {
      if (names.length > 0) return names.map((name) => selectedBy(root, name));
      if (words[words.indexOf("-maxdepth") + 1] === "0") return [root];
      return [`${root}/${DEEP}/${isEverything && !isShallow ? ANY : UNKNOWN}`];
    });

  for (let at = named.length; at < words.length; at++) {
    const word = words[at] ?? "";
    const isNegated = negatedGroups > 0 || words[at - 1] === "!" || words[at - 1] === "-not";
    if (word === "(" && isNegated) negatedGroups++;
    else if (word === ")" && negatedGroups > 0) negatedGroups--;
    else if (word === "-prune" && words[at + 1] === "-o") names = [];
    else if (word === "-type") narrowed ||= !/^[fd]$/.test(words[++at] ?? "");
    else if (NARROWS.test(word)) {
      narrowed = true;
      const name = /name$|path$/.test(word) ? words[++at]?.replace(/^(?:\*\/?(?=\.\w|\/)|\.\/)/, "") : undefined;
      const pattern = word.endsWith("-name") || word === "-iname" ? words[at] : name;
      if (pattern && !isNegated && pattern !== "*") names.push(word === "-iname" ? pattern.toLowerCase() : pattern);
    } else if (word === "-delete") {
      hasAction = true;
      call.delete(selection(!narrowed));
    } else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const first = at + 1;
      while (at < words.length && words[at] !== ";" && !(words[at] === "+" && words[at - 1] === "{}")) at++;
      hasAction = true;
      output += forEach(selection(!narrowed), words.slice(first, at), "{}", call);
    }
  }
  // What it prints may still be filtered further on, so it never stands for everything.
  return hasAction ? output : `${selection(false).join("\n")}\n`;
}

function fd(call: Call): string {
  const { argv, args } = call;
  const exec = argv.findIndex((word) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(word));
  const command = exec < 0 ? [] : argv.slice(exec + 1).filter((word) => word !== ";");
  const own = args.rest.slice(0, args.rest.length - command.filter((word) => !word.startsWith("-")).length);
  const [pattern = "", ...roots] = own;
  const plain = pattern.replace(/^\^|\$$|\\/g, "");
  let name = args.has("-g") ? markWildcards(pattern) : UNKNOWN;
  if (!args.has("-g") && isLiteral(plain) && /^[\w.-]{2,}$/.test(plain))
    name = (pattern.startsWith("^") ? "" : ANY) + plain + (pattern.endsWith("$") ? "" : ANY);
  const suffix = args.has("-e") ? `.${args.last("-e")}` : "";
  const found = (roots.length > 0 ? roots : ["."]).map((root) => `${root}/${DEEP}/${name}${suffix}`);
  if (exec < 0) return `${found.join("\n")}\n`;
  return forEach(found, command.some((word) => word.includes("{}")) ? command : [...command, "{}"], "{}", call);
}
