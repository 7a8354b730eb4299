import { parseScript, parseStatement } from "./parse-statements.ts";
import type { Scanner } from "./scanner.ts";
import type { Block, Expression, Parameter, Statement, Step } from "./syntax.ts";

const VARIABLE = /\$(?:\{[^}]*\}|(?:\w+:(?=\w))?[\p{L}\w]+|[?^$])/uy;
const BINARY = /-[a-z]+(?!\w)|(?:\?\??|\.\.|[-+*/%:])(?![=>])/iy;
const UNARY = /-(?:not|bnot|join|split)(?!\w)|\+\+|--|[-+!,]/iy;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "" };

/** Parses operands and the operators between them. The analysis needs no precedence but the comma's. */
export function parseExpression(scanner: Scanner, allowsList = true): Expression {
  const operand = () => (allowsList ? parseList(scanner) : parseOperand(scanner));
  const first = operand();
  const steps: Step[] = [];
  for (let operator = scanner.takeNext(BINARY); operator; operator = scanner.takeNext(BINARY)) {
    scanner.skip(true);
    steps.push({ operator: operator.toLowerCase(), operands: [operand()] });
  }
  return withSteps(first, steps);
}

const withSteps = (first: Expression, steps: Step[]): Expression =>
  steps.length > 0 ? { type: "steps", first, steps } : first;

function parseList(scanner: Scanner): Expression {
  const first = parseOperand(scanner);
  const items = [first];
  while (scanner.takeNext(",")) items.push(parseOperand(scanner.skip(true)));
  return items.length > 1 ? { type: "list", items } : first;
}

/** A value with the casts and signs before it, and the members after it. */
export function parseOperand(scanner: Scanner): Expression {
  const prefixes: Step[] = [];
  for (;;) {
    const sign = scanner.take(UNARY);
    const name = sign ? undefined : parseClassName(scanner);
    if (name !== undefined && scanner.takeNext(/(?=[$(@'"[{\d]|-\d)/y) === undefined) {
      return withSteps({ type: "class", name }, [...parseMembers(scanner), ...prefixes.reverse()]);
    }
    if (!sign && name === undefined) break;
    prefixes.push({ operator: sign?.toLowerCase() ?? `[${name}]`, operands: [] });
    scanner.skip();
  }
  const value = parseValue(scanner) ?? { type: "text", text: scanner.take(/\.?\w+(?:\.\d+)?/y) ?? "" };
  const members = parseMembers(scanner);
  scanner.take(/\+\+|--/y);
  return withSteps(value, [...members, ...prefixes.reverse()]);
}

/** The name in `[IO.File]`, `[string[]]` or `[Parameter(Mandatory)]`, in lower case. */
function parseClassName(scanner: Scanner): string | undefined {
  const { at } = scanner;
  if (!scanner.take("[")) return undefined;
  for (let depth = 1; depth > 0 && !scanner.isAtEnd; ) {
    const piece = scanner.take(/'[^']*'|"[^"]*"|[^[\]'"]+|[\s\S]/y);
    depth += piece === "[" ? 1 : piece === "]" ? -1 : 0;
  }
  return scanner
    .since(at)
    .slice(1, -1)
    .toLowerCase()
    .replace(/^system\./, "");
}

function parseMembers(scanner: Scanner): Step[] {
  const steps: Step[] = [];
  for (;;) {
    if (scanner.take("[")) {
      steps.push({ operator: "[]", operands: [{ type: "group", script: parseScript(scanner, "]") }] });
      continue;
    }
    if (!scanner.take(/(?:\??\.|::)(?=[\p{L}_$'"(])|\.\s*\n\s*(?=\w+\()/uy)) return steps;
    const name = scanner.take(/[\p{L}\w]+/uy)?.toLowerCase() ?? "";
    // A name may also be computed, as in `$item.$key`.
    if (!name) parseValue(scanner);
    const operands = scanner.take("(")
      ? parseMethodArguments(scanner)
      : scanner.take("{")
        ? [parseBlock(scanner)]
        : undefined;
    steps.push({ operator: `.${name}`, ...(operands && { operands }) });
  }
}

function parseMethodArguments(scanner: Scanner): Expression[] {
  return scanner.budget.nested(() => {
    const operands: Expression[] = [];
    if (!scanner.skip(true).peek(")")) {
      do operands.push(parseExpression(scanner.skip(true), false));
      while (scanner.takeNext(",", true));
    }
    scanner.expect(")");
    return operands;
  });
}

/** A value that its first character announces. */
function parseValue(scanner: Scanner): Expression | undefined {
  const variable = scanner.take(VARIABLE);
  if (variable) return { type: "variable", name: variable.replace(/[${}](?!$)|\}$/g, "") };
  if (scanner.take(/[$@]?\(/y)) return { type: "group", script: parseScript(scanner, ")") };
  if (scanner.take("@{")) return parseTable(scanner);
  if (scanner.take("{")) return parseBlock(scanner);
  if (scanner.take(/@'[ \t]*\n/y))
    return closed(scanner, { type: "text", text: scanner.take(/[\s\S]*?(?=\n'@|(?<=\n)'@|$)/y) ?? "" }, "'@");
  if (scanner.take(/@"[ \t]*\n/y))
    return closed(scanner, parseInterpolated(scanner, /[^$`\n]+|\n(?!"@)/y, /\n?(?<=\n)"@/y), '"@');
  if (scanner.take("'"))
    return closed(
      scanner,
      { type: "text", text: scanner.take(/[^']*(?:''[^']*)*/y)?.replaceAll("''", "'") ?? "" },
      "'",
    );
  if (scanner.take('"')) return closed(scanner, parseInterpolated(scanner, /[^$`"]+|""/y, /"(?!")/y), '"');
  return undefined;
}

function closed(scanner: Scanner, value: Expression, closer: string): Expression {
  scanner.expect(closer);
  return value;
}

function parseInterpolated(scanner: Scanner, plain: RegExp, end: RegExp, bare = false): Expression {
  const parts: Expression[] = [];
  while (!scanner.isAtEnd && scanner.peek(end) === undefined) {
    const escaped = scanner.take(/`[\s\S]/y)?.charAt(1);
    const text = escaped ? (ESCAPES[escaped] ?? escaped) : scanner.take(plain);
    const part = text === undefined ? parseValue(scanner) : { type: "text" as const, text: text === '""' ? '"' : text };
    parts.push(part ?? { type: "text", text: scanner.take(/[\s\S]/y) ?? "" });
  }
  return { type: "string", parts, bare };
}

/** An argument of a command. A word that begins with a quote ends with it, whatever follows. */
export function parseArgument(scanner: Scanner): Expression | undefined {
  const { at } = scanner;
  const splat = scanner.take(/@\w+(?![^\s;|)}])/y);
  if (splat) return { type: "variable", name: splat.slice(1), splat: true };
  // In `$dir\file` the variable is only the start of a word.
  const startsWord = scanner.take(VARIABLE) && scanner.peek(/[\s;|&(){},>[]|\.[\p{L}_]|::|$/uy) === undefined;
  scanner.at = at;
  const value = startsWord ? undefined : parseValue(scanner);
  if (value) return withSteps(value, parseMembers(scanner));
  const word = parseInterpolated(scanner, /[^\s;|&(){},$`'"]+/y, /[\s;|&(){},]|`\n/y, true);
  if (scanner.at > at) return word;
  if (!scanner.isAtEnd) scanner.reject();
  return undefined;
}

function parseTable(scanner: Scanner): Expression {
  const entries: [Expression, Statement][] = [];
  while (!scanner.skip(true).isAtEnd && !scanner.peek("}")) {
    if (scanner.take(";")) continue;
    const { at } = scanner;
    const name = scanner.take(/[\p{L}\w.-]+/uy);
    const key: Expression = name ? { type: "text", text: name } : scanner.budget.nested(() => parseOperand(scanner));
    scanner.expect("=");
    entries.push([key, scanner.budget.nested(() => parseStatement(scanner.skip(true)))]);
    if (scanner.at === at) scanner.reject();
  }
  return closed(scanner, { type: "table", entries }, "}");
}

/** Parses a script block, from after its opening brace. */
export function parseBlock(scanner: Scanner, declared: readonly Parameter[] = []): Block {
  const { at } = scanner;
  const hasOwn = scanner.takeNext(/(?:\[[^[\]]*\]\s*){0,4}param\s*\(/iy, true);
  const parameters = hasOwn ? parseParameters(scanner) : declared;
  const script = parseScript(scanner, "}");
  return { type: "block", parameters, script, source: scanner.since(at).slice(0, -1).trim() };
}

/** Parses declared parameters, from after the opening parenthesis. */
export function parseParameters(scanner: Scanner): Parameter[] {
  const parameters: Parameter[] = [];
  do {
    const classes = [];
    while (scanner.skip(true).peek("[")) classes.push(parseClassName(scanner));
    const name = scanner.take(VARIABLE)?.slice(1);
    const fallback =
      scanner.takeNext("=", true) && scanner.budget.nested(() => parseExpression(scanner.skip(true), false));
    if (name) parameters.push({ name, isSwitch: classes.includes("switch"), fallback: fallback || undefined });
  } while (scanner.takeNext(",", true));
  scanner.expect(")");
  return parameters;
}
