import type { Budget } from "../effects/limits.ts";

const BLANKS = /(?:[^\S\n]|`\n|<#[\s\S]*?(?:#>|$)|#.*)+/y;
const BLANK_LINES = /(?:\s|`\n|<#[\s\S]*?(?:#>|$)|#.*)+/y;

/** A position in a script. Each pattern that it is given has the sticky flag. */
export class Scanner {
  at = 0;
  /** The first syntax error. Parsing carries on after it. */
  error: string | undefined;
  readonly text: string;
  readonly budget: Budget;

  constructor(text: string, budget: Budget) {
    this.text = text;
    this.budget = budget;
  }

  get isAtEnd(): boolean {
    return this.at >= this.text.length;
  }

  peek(token: RegExp | string): string | undefined {
    if (typeof token === "string") return this.text.startsWith(token, this.at) ? token : undefined;
    token.lastIndex = this.at;
    return token.exec(this.text)?.[0];
  }

  take(token: RegExp | string): string | undefined {
    const found = this.peek(token);
    this.at += found?.length ?? 0;
    return found;
  }

  /** Takes a token that may follow blanks, and stays where it is if there is none. */
  takeNext(token: RegExp | string, acrossLines = false): string | undefined {
    const { at } = this;
    const found = this.skip(acrossLines).take(token);
    if (found === undefined) this.at = at;
    return found;
  }

  /** Whether this token comes next, after any blanks. */
  isBefore(token: RegExp): boolean {
    const { at } = this;
    const found = this.takeNext(token);
    this.at = at;
    return found !== undefined;
  }

  /** Passes over blanks and comments. */
  skip(acrossLines = false): this {
    this.take(acrossLines ? BLANK_LINES : BLANKS);
    return this;
  }

  expect(token: string): void {
    if (!this.takeNext(token, true)) this.error ??= `expected '${token}'`;
  }

  /** Passes over a character that cannot stand here. */
  reject(): void {
    this.error ??= `unexpected '${this.text[this.at]}'`;
    this.at++;
  }

  since(start: number): string {
    return this.text.slice(start, this.at).trim();
  }
}
