import { ancestors, normalize, resolve } from "../paths/path.ts";
import type { Budget } from "./limits.ts";

/** The symbolic links that a call has made so far, which the disk cannot tell of. */
export class NewLinks {
  readonly #targets = new Map<string, string>();
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  add(link: string, target: string): void {
    this.#targets.set(normalize(link), this.follow(target, false));
  }

  remove(path: string): void {
    if (this.#targets.size > 0) this.#targets.delete(normalize(path));
  }

  /** Where a path leads. `keepsLink` leaves its last name alone, as a delete does. */
  follow(path: string, keepsLink: boolean): string {
    if (this.#targets.size === 0) return path;
    const tidy = normalize(path);
    for (const link of ancestors(tidy).slice(keepsLink ? 1 : 0)) {
      this.#budget.spend(link.length);
      const target = this.#targets.get(link);
      if (target) return resolve(target, `./${tidy.slice(link.length)}`);
    }
    return path;
  }
}
