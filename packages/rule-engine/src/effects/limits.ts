const MAX_LENGTH = 1024 * 1024;
const MAX_DEPTH = 64;
const MAX_VALUE = 4 * MAX_LENGTH;
/** The work that any command may cause, and what each of its characters adds. A unit is about one character copied. */
const BASE_WORK = 4_000_000;
const WORK_PER_CHARACTER = 150;
const WORK_PER_STEP = 100;

/** Ends an analysis. Its message names the limit. */
export class LimitError extends Error {}

export const tooDeep = () => new LimitError(`The command nests deeper than the limit of ${MAX_DEPTH} levels.`);

/** Keeps the work on one call in proportion to its length, whatever its loops, functions and braces expand to. */
export class Budget {
  #work: number;
  #depth = -1;

  constructor(length: number) {
    if (length > MAX_LENGTH) throw new LimitError("The command is longer than the limit of 1 MB.");
    this.#work = BASE_WORK + WORK_PER_CHARACTER * length;
  }

  /** Accounts for one step that handles `size` characters. */
  spend(size: number): void {
    this.#work -= WORK_PER_STEP + size;
    if (this.#work < 0 || size > MAX_VALUE) {
      throw new LimitError("The command expands past the limit of 4 MB or 150 times its length.");
    }
  }

  /** Whether going over `size` characters of script again would leave plenty for the rest. */
  affords(size: number): boolean {
    return size * WORK_PER_CHARACTER * 4 < this.#work;
  }

  nested<Result>(step: () => Result): Result {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    const result = step();
    this.#depth--;
    return result;
  }
}
