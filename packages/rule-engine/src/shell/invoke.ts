import { derivedFrom, display, GAP, UNKNOWN, withoutContent } from "../effects/marks.ts";
import { usualSpelling } from "../programs/synonyms.ts";
import { programNamed } from "../programs/table.ts";
import { Call } from "./call.ts";
import type { Shell } from "./shell.ts";
import { runNode, runText, type Stdin } from "./statements.ts";

/** Follows one function or program, given its expanded words. */
export function invoke(argv: readonly string[], shell: Shell, stdin: Stdin): string {
  const [first] = argv;
  if (first === undefined) return "";
  const { recorder, session } = shell;
  const context = (stdin?.length ?? 0) + shell.cwd.length;
  shell.budget.spend(argv.reduce((size, word) => size + word.length + 1, context));

  const output = callFunction(argv, shell, stdin);
  if (output !== undefined) return output;

  const name = programName(first, shell);
  const call = new Call(name, argv, shell, stdin);
  const { flags, operands, doubtful } = call.args;
  const effect = {
    kind: "run" as const,
    program: display(name),
    argv: argv.map(display),
    source: session.source,
    operands: [] as string[],
    doubtful,
    flags: [] as string[],
    ...(stdin !== undefined && { stdin: display(stdin) }),
    cwd: display(call.cwd),
  };
  recorder.effects.push(effect);
  // A wrapper that the user named only adds effects, so that naming `cat` hides nothing.
  const wrapped = afterOwnWrapper(call);
  const printed = (wrapped ? call.run(wrapped) : "") + act(call);
  // Only now are those known that other words imply.
  effect.operands = operands.map(display);
  effect.flags = Array.from(flags, display);
  return printed;
}

function act(call: Call): string {
  const { argv, args, shell } = call;
  const usual = usualSpelling(call.name, argv, args.operands[0]);
  if (usual) return call.run(usual);
  if (args.program.act) return args.program.act(call) ?? "";

  const written = argv[0]?.includes("/") ? call.takeScript(argv[0]) : "";
  if (written && /^(?!#!)|^#!.*sh\b/.test(written)) return call.script(written, argv.slice(1));

  const inner = afterLikelyWrapper(call);
  return programNamed(programName(inner[0] ?? "", shell)) ? call.run(inner) : `${derivedFrom(call.stdin ?? "")}\n`;
}

/** What `$SUDO` may run, or one of the many tools of the form `tool run [options --] command`. */
function afterLikelyWrapper({ name, argv, args }: Call): readonly string[] {
  if (withoutContent(name) === UNKNOWN) return argv.slice(1);
  if (programNamed(name) || !/^(?:run|exec|x|shell)$/.test(args.operands[0] ?? "")) return [];
  return argv[1] === "run" && !args.has("--") ? argv.slice(2) : args.afterDashes;
}

/** The command inside a wrapper that the user named. Its options are not known, so a familiar program is preferred. */
function afterOwnWrapper({ name, argv, shell }: Call): readonly string[] | undefined {
  for (const wrapper of shell.session.wrappers) {
    const [program = "", ...subcommands] = wrapper.trim().split(/\s+/);
    if (programName(program, shell) !== name || subcommands.some((word, index) => argv[index + 1] !== word)) continue;
    const rest = argv.slice(subcommands.length + 1);
    const first = rest.findIndex((word) => !/^-|^\w+=/.test(word));
    if (first <= 0) return first < 0 ? [] : rest;
    if (rest.includes("--") && rest.indexOf("--") <= first + 1) return rest.slice(rest.indexOf("--") + 1);
    const familiar = rest.findIndex((word) => programNamed(programName(word, shell)));
    return rest.slice(familiar < 0 ? first : familiar);
  }
  return undefined;
}

function callFunction([name = "", ...args]: readonly string[], shell: Shell, stdin: Stdin): string | undefined {
  const { running } = shell.session;
  const definition = shell.definition(name);
  const alias = shell.get(`alias ${name}`);
  if ((!definition && !alias) || running.has(name)) return undefined;
  const inner = shell.fork();
  inner.script = definition?.script ?? "";
  inner.set("@", args.join(GAP));
  running.add(name);
  const output = definition ? runNode(definition.node.body, inner, stdin) : runText(`${alias} "$@"`, inner, stdin);
  running.delete(name);
  shell.adopt(inner);
  return output;
}

function programName(word: string, shell: Shell): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).replace(/\.(?:exe|cmd)$/i, "");
  return shell.recorder.workspace.caseSensitive ? name : name.toLowerCase();
}
