import { lines } from "./builtins.ts";
import type { Process } from "./process.ts";
import type { Programs } from "./program.ts";

/** Programs that run a command on each item of a list. */
export const REPEATERS: Programs = {
  "xargs gxargs": {
    options: "I|J= i|replace? n|max-args= P|max-procs= L|max-lines= s|max-chars= d|delimiter= E= a|arg-file= 0|null",
    own: 0,
    act(proc) {
      const { args } = proc;
      const input = lines(args.has("-a") ? proc.read(args.all("-a")) : proc.stdin);
      const command = args.rest.length > 0 ? args.rest : ["echo"];
      const placeholder = args.last("-I") ?? args.last("-i") ?? (args.has("-i") ? "{}" : "");
      proc.stdin = undefined;
      if (placeholder) return forEach(input, command, placeholder, proc);
      const items = args.has("-0", "-d") ? input : input.flatMap(splitItems);
      return args.last("-n") === "1"
        ? forEach(items, [...command, "{}"], "{}", proc)
        : proc.run([...command, ...items]);
    },
  },
  parallel: {
    options: "j|jobs|P= n= N= I= halt= delay= dry-run|dryrun",
    own: 0,
    act(proc) {
      if (proc.args.has("--dry-run")) return undefined;
      const { rest } = proc.args;
      const split = rest.includes(":::") ? rest.indexOf(":::") : rest.length;
      const items = split < rest.length ? rest.slice(split + 1) : lines(proc.stdin);
      const command = rest.slice(0, split).join(" ");
      proc.stdin = undefined;
      const template = command.includes("{}") ? command : `${command} {}`;
      return items.map((item) => proc.script(template.split("{}").join(item))).join("");
    },
  },
};

export function forEach(
  items: readonly string[],
  command: readonly string[],
  placeholder: string,
  proc: Process,
): string {
  return items.map((item) => proc.run(command.map((word) => word.split(placeholder).join(item)))).join("");
}

function splitItems(line: string): string[] {
  return (line.match(/"[^"]*"?|'[^']*'?|\S+/g) ?? []).map((item) => item.replace(/^["']|["']$/g, ""));
}
