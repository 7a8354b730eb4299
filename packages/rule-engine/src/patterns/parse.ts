import { anyCharacter, between, type CharacterTest, ignoringCase, not, remembered } from "./characters.ts";
import { ESCAPE, readAnchor, readEscape, unsafe } from "./escapes.ts";
import { PatternError, sizeOf, type Tree } from "./tree.ts";

const MAX_SIZE = 20_000;
const MAX_DEPTH = 100;

/** Parses a regular expression in Python's spelling, with `.` crossing lines. Throws a `PatternError`. */
export function parseRegex(source: string): { tree: Tree; groups: (string | undefined)[] } {
  if (source.length > MAX_SIZE) throw tooLarge();
  const parser = new Parser(source);
  const tree = parser.choice(0);
  if (parser.position < source.length)
    throw new PatternError(`The ")" at character ${parser.position + 1} has no "(".`);
  if (source.includes("{") && !(sizeOf(tree) <= MAX_SIZE)) throw tooLarge();
  return { tree, groups: parser.groups };
}

// A run of plain characters stops short of one that a quantifier follows.
const PLAIN = /[^\\.^$*+?{[()|]+(?![*+?{]|\(\?#)|[^\\.^$*+?[()|]/uy;
const ONE_PLAIN = /[^\\.^$*+?[()|]/uy;
const QUANTIFIER = /(?:([*+?])|\{(?!\})(\d*)(,?)(\d*)\})([?+]?)/y;
const COMMENTS = /(?:\(\?#[^)]*\))+/y;
const VERBOSE_FILLER = /(?:[ \t\n\r\f\v]|#[^\n]*|\(\?#[^)]*\))+/y;
const FLAGS = /\(\?([aimsux]+)\)/y;
const GROUP = /\((?:\?(?:(<?[=!])|P?<([^\s\d<>()][^\s<>()]*)>|([aimsux]*)(?:-([imsx]+))?:)|(?!\?))/y;
const CHARACTER = /[^\\]/uy;
const DOT: Tree = { kind: "character", test: anyCharacter };

class Parser {
  position = 0;
  /** The name of each capture group, in order. */
  readonly groups: (string | undefined)[] = [];
  private readonly source: string;
  private flags = "s";

  constructor(source: string) {
    this.source = source;
  }

  choice(depth: number): Tree {
    if (depth > MAX_DEPTH) throw new PatternError(`Groups are nested more than ${MAX_DEPTH} deep.`, "Flatten them.");
    const first = this.sequence(depth);
    const items = [first];
    while (this.skip("|")) items.push(this.sequence(depth));
    return items.length === 1 ? first : { kind: "choice", items };
  }

  private sequence(depth: number): Tree {
    const items: Tree[] = [];
    for (let next = this.peek(); next !== undefined && next !== "|" && next !== ")"; next = this.peek()) {
      const flags = next === "(" && this.take(FLAGS);
      if (flags) this.flags += flags[1];
      else items.push(this.quantified(this.atom(next, depth)));
    }
    return { kind: "sequence", items };
  }

  private quantified(item: Tree): Tree {
    const next = this.peek();
    const found = next !== undefined && "*+?{".includes(next) && this.take(QUANTIFIER);
    if (!found) return item;
    const sign = found[1];
    const min = sign ? Number(sign === "+") : Number(found[2]);
    const max = sign === "?" ? 1 : sign || (found[3] && !found[4]) ? Infinity : Number(found[4] || found[2]);
    if (found[5] === "+") throw unsafe(`The possessive quantifier ${found[0]}`);
    if (min > max) throw new PatternError(`${found[0]} has its bounds the wrong way round.`);
    if (min > MAX_SIZE) throw tooLarge();
    return { kind: "repeat", item, min, max, lazy: found[5] === "?" };
  }

  private atom(next: string, depth: number): Tree {
    if (this.skip(".")) return this.flags.includes("s") ? DOT : { kind: "character", test: not(between(10, 10)) };
    if (next === "(") return this.group(depth);
    if (this.skip("[")) return this.set();
    if ("*+?{".includes(next) && this.take(QUANTIFIER)) {
      const remedy = 'A pattern is a regular expression: write ".*" for any text, or put globs under "path".';
      throw new PatternError(`The "${next}" at character ${this.position} has nothing to repeat.`, remedy);
    }
    const plain = this.take(this.flags.includes("x") ? ONE_PLAIN : PLAIN);
    if (plain) return this.text(plain[0]);
    const written = this.skip("^") || this.skip("$") ? next : this.escape();
    const meaning = readAnchor(written, this.flags) ?? readEscape(written, this.flags.includes("a"));
    if (typeof meaning === "number") return this.text(String.fromCodePoint(meaning));
    return typeof meaning === "function" ? { kind: "character", test: meaning } : meaning;
  }

  private group(depth: number): Tree {
    const start = this.position;
    const opening = this.take(GROUP);
    if (!opening) {
      const written = this.source.slice(start, start + 4);
      if (/^\(\?(?:P=|[>(])/.test(written)) throw unsafe(`The group "${written}…"`);
      throw new PatternError(`"${written}" at character ${start + 1} starts no kind of group.`);
    }
    const [, look, name, on, off = ""] = opening;
    if (name && this.groups.includes(name)) throw new PatternError(`Two groups are named "${name}".`);
    const index = look === undefined && on === undefined ? this.groups.push(name) : 0;
    const outer = this.flags;
    if (on || off) this.flags = [...outer, ...(on ?? "")].filter((flag) => !off.includes(flag)).join("");
    const item = this.choice(depth + 1);
    this.flags = outer;
    if (!this.skip(")")) throw new PatternError(`The "(" at character ${start + 1} is never closed.`);
    if (look) return { kind: "look", item, behind: look.startsWith("<"), negated: look.endsWith("!") };
    return index ? { kind: "group", item, index } : item;
  }

  private set(): Tree {
    const start = this.position;
    const negated = this.skip("^");
    const members: CharacterTest[] = [];
    do {
      const low = this.member(start);
      const isRange = this.source[this.position + 1] !== "]" && this.skip("-");
      const high = isRange ? this.member(start) : low;
      if (typeof low === "function" && !isRange) members.push(low);
      else if (typeof low === "number" && typeof high === "number" && low <= high) members.push(between(low, high));
      else throw new PatternError(`The set at character ${start} has an impossible range.`);
    } while (!this.skip("]"));
    const listed: CharacterTest = (code) => members.some((member) => member(code));
    const test = this.flags.includes("i") ? ignoringCase(listed) : remembered(listed);
    return { kind: "character", test: negated ? not(test) : test };
  }

  private member(start: number): number | CharacterTest {
    if (this.position >= this.source.length) throw new PatternError(`The "[" at character ${start} is never closed.`);
    return this.take(CHARACTER)?.[0].codePointAt(0) ?? readEscape(this.escape(), this.flags.includes("a"));
  }

  private escape(): string {
    const found = this.take(ESCAPE);
    if (!found) throw new PatternError("The pattern ends in a lone backslash.");
    return found[0];
  }

  private text(text: string): Tree {
    return { kind: "text", text, ignoreCase: this.flags.includes("i") };
  }

  private peek(): string | undefined {
    if (this.flags.includes("x")) this.take(VERBOSE_FILLER);
    else if (this.source[this.position] === "(") this.take(COMMENTS);
    return this.source[this.position];
  }

  private skip(character: string): boolean {
    const found = this.source[this.position] === character;
    if (found) this.position++;
    return found;
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.position;
    const found = token.exec(this.source);
    if (found) this.position = token.lastIndex;
    return found;
  }
}

const tooLarge = () =>
  new PatternError(
    `The pattern is longer than ${MAX_SIZE} characters once its counted repeats are written out.`,
    'Use "*" or "+" in place of large counts, or split it into several rules with "unless" for exceptions.',
  );
