import { either } from "../effects/choices.ts";
import { UNKNOWN } from "../effects/placeholders.ts";
import type { Language } from "./code.ts";
import type { Process } from "./process.ts";

// Closing quotes are optional, so that no search starts over.
const STRING = /""".*?(?:"""|$)|'''.*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\.)*`?/.source;
const JS_TOKENS = new RegExp(`${STRING}|(?<!\\\\)//[^\\n]*|/\\*.*?(?:\\*/|$)`, "gs");
const OTHER_TOKENS = new RegExp(`(?:\\b[rbfu]{1,2})?(?:${STRING})|(?<!\\$)#[^\\n]*`, "gs");
const TERMS = /"(\d+)"|[\w$.]+(?:\(\)|\{\w+\})?/g;
const HOME = /(?:home(?:dir)?(?:\(\))?|env\.HOME|ENV\{HOME\})$/;
const CWD = /(?:cwd|getcwd|Dir\.pwd)(?:\(\))?$/;
const TEMP = /(?:tmpdir|gettempdir)\(\)$/;
/** Functions and modules through which a path passes unchanged, or is joined. */
const PLUMBING =
  /(?:^|\.)(?:Path|path|join|joinpath|resolve|expanduser|expand_path|abspath|realpath|str|split|mode|file)(?:\(\))?$/;
/** `{ execSync: run }` and `import rmtree as remove` */
const RENAMED = /\b(\w+Sync|rmtree|system)(?: as |: ?)(\w+)/g;
/** How far an expression is followed, in characters. */
const REACH = 400;
const MAX_DEPTH = 4;

/** A script with its comments removed and each string replaced by its number, so that only code is searched. */
export class ScriptScanner {
  /** Shell commands in backticks. */
  readonly commands: string[] = [];
  readonly #strings: string[] = [];
  readonly #variables = new Map<string, string>();
  readonly #code: string;
  readonly #proc: Process;

  constructor(source: string, language: Language, proc: Process) {
    this.#proc = proc;
    this.#code = source.replace(language === "js" ? JS_TOKENS : OTHER_TOKENS, (token, at: number) => {
      const [, prefix = "", quote] = /^(\w*)("""|'''|["'`])/.exec(token) ?? [];
      if (!quote) return "";
      const isTemplate = prefix.includes("f") || quote === "`" || (quote === '"' && language === "ruby");
      const raw = token.slice(prefix.length + quote.length, -quote.length);
      const body = prefix.includes("r")
        ? raw
        : raw.replace(/\\([n"'\\])/g, (_, letter) => (letter === "n" ? "\n" : letter));
      const text = isTemplate ? body.replace(/[$#]?\{([^{}]*)\}/g, (_, name: string) => this.#term(name)) : body;
      // In JavaScript only $`…` runs. Elsewhere, a backtick after other punctuation is probably inside a regex.
      const before = source[at - 1] ?? " ";
      if (quote === "`" && (language === "js" ? before === "$" : /[\s=(;{,]/.test(before))) this.commands.push(text);
      return `"${this.#strings.push(text) - 1}"`;
    });
  }

  /** Each call in the code, in order. Assignments on the way are remembered. */
  *calls() {
    const code = this.#code;
    const renamed = new Map(Array.from(code.matchAll(RENAMED), ([, name, alias]) => [alias, name]));
    for (const match of code.matchAll(/(?<![\w$.])([\w$.]+)(?:(\()| ?=(?![=>~])| (?:in|of) | (?="|my |[A-Z]+,))/g)) {
      const [found, qualified = "", parenthesis] = match;
      const start = match.index + found.length;
      const args = () => splitArguments(code.slice(start, start + REACH), parenthesis !== undefined);
      const isLoop = / (?:in|of) $/.test(found);
      if (isLoop || found.endsWith("=")) {
        const [value = ""] = splitArguments(code.slice(start, start + REACH), false);
        this.#variables.set(qualified, isLoop ? `(${value.replace(/:.*/, "")})` : value);
      } else {
        const dot = qualified.lastIndexOf(".");
        const receiver = () =>
          dot > 0
            ? qualified.slice(0, dot)
            : expressionBefore(code.slice(Math.max(0, match.index - REACH), match.index));
        yield { name: renamed.get(qualified) ?? qualified.slice(dot + 1), qualified, args, receiver };
      }
    }
  }

  /** The text that an expression of strings, variables and path functions comes to. */
  evaluate(expression: string, depth = 0): string {
    this.#proc.recorder.budget.spend(expression.length);
    const items = /^\(?\[(.*)/s.exec(expression)?.[1];
    if (items && depth < MAX_DEPTH)
      return either(
        splitArguments(items, true).map((item) => this.evaluate(item, depth + 1)),
        this.#proc.shell.budget,
      );
    const code = expression.replace(
      /(?:[\w$.]*(?:environ|getenv|ENV|env)(?:\.get)?)[[({]"(\d+)"[\])}]/g,
      (_, index) => `env.${this.#strings[index]}`,
    );
    const parts = Array.from(code.matchAll(TERMS)).flatMap(([term, index]) => {
      if (index !== undefined) return [this.#strings[Number(index)] ?? ""];
      const assigned = depth < MAX_DEPTH ? this.#variables.get(term.replace(/\.\w+\(\)$/, "")) : undefined;
      if (assigned !== undefined) return [this.evaluate(assigned, depth + 1)];
      return PLUMBING.test(term) || term === "." ? [] : [this.#term(term)];
    });
    const text = parts.join(/join|resolve|Path\(|\//.test(code) ? "/" : "");
    return /expand/.test(code) ? text.replace(/^~/, () => this.#proc.recorder.workspace.home) : text;
  }

  /** The words of a command that one argument gives: a string, a list of them, or none for an option. */
  words(argument: string): string[] {
    if (/^(?:\w+\s*[=:]|[{(]|function)/.test(argument)) return [];
    const text = this.#variables.get(argument) ?? argument;
    if (text.startsWith("[")) return splitArguments(text.slice(1), true).map((item) => this.evaluate(item));
    const value = this.evaluate(text);
    return value === UNKNOWN ? [] : [value];
  }

  #term(term: string): string {
    const { cwd, recorder, args } = this.#proc;
    if (HOME.test(term)) return recorder.workspace.home;
    if (TEMP.test(term)) return recorder.workspace.temp[0] ?? UNKNOWN;
    if (/argv$/i.test(term)) return args.rest.at(-1) ?? UNKNOWN;
    return CWD.test(term) ? cwd : /^\d$/.test(term) ? "" : UNKNOWN;
  }
}

/** Splits at the commas of the outermost level, up to the closing bracket or, without one, the statement's end. */
function splitArguments(code: string, isBracketed: boolean): string[] {
  const found: string[] = [];
  let [depth, start, at] = [0, 0, 0];
  for (; at < code.length; at++) {
    const character = code.charAt(at);
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && --depth < 0) break;
    else if (depth === 0 && !isBracketed && (";\n".includes(character) || code.startsWith(" or ", at))) break;
    else if (depth === 0 && character === ",") {
      found.push(code.slice(start, at));
      start = at + 1;
    }
  }
  return [...found, code.slice(start, at)].map((argument) => argument.trim()).filter(Boolean);
}

/** The expression at the end of `code`, such as the `Path("0")` before `.read_text()`. */
function expressionBefore(code: string): string {
  let [depth, at] = [0, code.length - 1];
  for (; at >= 0; at--) {
    const character = code.charAt(at);
    if (character === ")") depth++;
    else if (character === "(" ? --depth < 0 : depth === 0 && !/[\w.]/.test(character)) break;
  }
  return code.slice(at + 1);
}
