import { plus } from "../effects/flow.ts";
import { derivedFrom, display, GAP, UNKNOWN, withoutNotes } from "../effects/placeholders.ts";
import { Arguments } from "./arguments.ts";
import { Process } from "./process.ts";
import type { Program } from "./program.ts";
import { isModelled, isReadOnly } from "./read-only.ts";
import type { Shell, Stdin } from "./shell.ts";
import { usualSpelling } from "./synonyms.ts";
import { programNamed } from "./table.ts";

/** Follows one function or program, given its expanded words. */
export function invoke(argv: readonly string[], shell: Shell, stdin: Stdin): string {
  const [first] = argv;
  if (first === undefined) return "";
  const context = (stdin?.length ?? 0) + shell.cwd.length;
  shell.budget.spend(argv.reduce((size, word) => size + word.length + 1, context));

  const output = callFunction(argv, shell, stdin);
  if (output !== undefined) return output;

  const name = programName(first, shell);
  return runProgram(name, argv, shell, stdin, programNamed(name) ?? {});
}

/** Records the run of a program, and follows its entry. */
export function runProgram(
  name: string,
  argv: readonly string[],
  shell: Shell,
  stdin: Stdin,
  program: Program,
): string {
  const { recorder } = shell;
  const proc = new Process(name, argv, shell, stdin, program);
  const { args, effect } = proc;
  const { flow, run: outer } = recorder;
  const { known } = flow;
  const index = recorder.effects.push(effect) - 1;
  recorder.run = index;
  flow.last = flow.outcome;
  flow.reset();
  // A wrapper that the user named only adds effects, so that naming `cat` hides nothing.
  const wrapped = afterOwnWrapper(proc);
  const printed = (wrapped ? proc.run(wrapped) : "") + act(proc);
  if (args.program.act && !args.program.forwardsStatus) flow.outcome = { ok: known, failed: known };
  flow.outcome = { ok: plus(flow.outcome.ok, index), failed: flow.outcome.failed };
  recorder.run = outer;
  if (!isReadOnly(proc)) {
    recorder.mayWrite = true;
    if (!proc.isWrapper && !isModelled(proc)) effect.opaque = true;
  }

  // Only now are those known that other words imply.
  if (proc.scriptArgv) for (const flag of new Arguments(proc.scriptArgv, {}).flags) args.flags.add(flag);
  effect.operands = args.operands.map(display);
  effect.flags = [...args.flags].map(display);
  return printed;
}

function act(proc: Process): string {
  const { argv, args, shell } = proc;
  const usual = usualSpelling(proc.name, argv, args.operands[0]);
  if (usual) return proc.run(usual);
  if (args.program.act) return args.program.act(proc) ?? "";

  const written = argv[0]?.includes("/") ? proc.takeScript(argv[0]) : "";
  if (written && /^(?!#!)|^#!.*sh\b/.test(written)) return proc.script(written, { args: argv.slice(1) });

  const inner = afterLikelyWrapper(proc);
  // In `doppler run -- tool`, the dashes show that a command follows.
  const isCommand =
    proc.isFamiliar(programName(inner[0] ?? "", shell)) || (inner === args.afterDashes && /^\w/.test(inner[0] ?? ""));
  return isCommand ? proc.run(inner) : `${derivedFrom(proc.stdin ?? "")}\n`;
}

/** What `$SUDO` may run, or one of the many tools of the form `tool run [options --] command`. */
function afterLikelyWrapper({ name, argv, args }: Process): readonly string[] {
  if (withoutNotes(name) === UNKNOWN) return argv.slice(1);
  if (programNamed(name) || !/^(?:run|exec|x|shell)$/.test(args.operands[0] ?? "")) return [];
  return argv[1] === "run" && !args.has("--") ? argv.slice(2) : args.afterDashes;
}

/** The command inside a wrapper that the user named. Its options are not known, so a familiar program is preferred. */
function afterOwnWrapper({ name, argv, shell }: Process): readonly string[] | undefined {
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
  inner.set("@", args.join(GAP));
  running.add(name);
  const output = shell.recorder.flow.inFunction(() =>
    definition ? definition(inner, stdin) : shell.session.bash(`${alias} "$@"`, inner, stdin),
  );
  running.delete(name);
  shell.adopt(inner);
  return output;
}

function programName(word: string, shell: Shell): string {
  const name = word
    .slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1)
    .replace(/^=|\.(?:exe|cmd|bat)$/gi, "");
  return shell.recorder.workspace.caseSensitive ? name : name.toLowerCase();
}
