import type { Process } from "./process.ts";

/** What a program does with its arguments. */
export interface Program {
  /**
   * Its options, with spaces between them and `|` between the spellings of one: `"f|force m|message="`. After the
   * names, `=` means that it takes a value, `==` two, and `?` one that must be attached. The values of an option
   * called `chdir` become the program's working folder. Options that change nothing here can be left out.
   */
  readonly options?: string;
  /** `gnu` accepts abbreviations such as `--har`. In `go`, `-name` is one option and the same as `--name`. */
  readonly style?: "gnu" | "go";
  /** The number of operands after which all words are operands, since they are another command's. */
  readonly own?: number;
  /** Each operand is a task of its own, so a rule on one matches it in any position. */
  readonly tasks?: true;
  readonly subcommands?: Programs;
  /** Its options only count before the subcommand, and are not among the run's flags. */
  readonly separate?: true;
  /** Its exit status is that of the command which its `act` runs, or the one which that sets. */
  readonly forwardsStatus?: true;
  /** What is known of the files that it changes, for a program that read-only.ts does not list. */
  readonly writes?: "nothing" | "recorded" | undefined;
  /** Records its effects, and gives what it prints. Without this, it prints something unknown made from its input. */
  readonly act?: Act;
}

export type Act = (proc: Process) => string | undefined;

/** Programs by name. A key may list several names, with spaces between them. */
export type Programs = Readonly<Record<string, Program>>;

const indexes = new WeakMap<Programs, Map<string, Program>>();

export function findProgram(programs: Programs, name: string): Program | undefined {
  let index = indexes.get(programs);
  if (!index) {
    index = new Map();
    for (const [names, program] of Object.entries(programs))
      for (const one of names.split(" ")) index.set(one, program);
    indexes.set(programs, index);
  }
  return index.get(name);
}
