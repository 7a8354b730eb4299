// PowerShell's own parser needs .NET, and tree-sitter's grammar rejects everyday commands such as `git diff -- src`.
import { parseArgument, parseBlock, parseExpression, parseOperand, parseParameters } from "./parse-expressions.ts";
import type { Scanner } from "./scanner.ts";
import type { Argument, Expression, Redirect, Script, Stage, Statement } from "./syntax.ts";

const CONTROL = /(?::\w+\s+)?(?:while|for|do|switch|try|trap|begin|process|end|clean|data)(?=[\s({])/iy;
const CONTROL_CONTINUED = /(?:catch|finally)(?![\w-])/iy;
const STARTS_EXPRESSION = /[$(@'"[{!,+]|-[a-z\d]|--\$|(?:0x[\da-f]+|\.?\d[\d.]*)(?:[kmgt]b)?(?![\w\\:/])/iy;
const ENDS_COMMAND = /[\n;|&)}]|$/y;
const NOTHING: Statement = { type: "pipeline", stages: [], background: false };

/** Parses statements up to `closer`, which it takes, or to the end. */
export function parseScript(scanner: Scanner, closer?: string): Script {
  return scanner.budget.nested(() => {
    const script: Statement[] = [];
    while (!scanner.skip(true).isAtEnd && !(closer && scanner.peek(closer))) {
      const { at } = scanner;
      if (scanner.take(";")) continue;
      script.push(parseStatement(scanner));
      if (scanner.at === at) scanner.reject();
    }
    if (closer) scanner.expect(closer);
    return script;
  });
}

export function parseStatement(scanner: Scanner): Statement {
  if (scanner.take(/if(?=\s*\()/iy)) return parseIf(scanner);
  if (scanner.take(/(?::\w+\s+)?foreach\s*\(\s*\$/iy)) {
    const variable = scanner.take(/\w*/y) ?? "";
    scanner.takeNext(/in/iy, true);
    return { type: "foreach", variable, items: parseScript(scanner, ")"), body: enclosed(scanner, "{", "}") };
  }
  if (scanner.take(/(?:function|filter)\s+(?:\w+:)?/iy)) {
    const name = scanner.take(/[^\s({]*/y) ?? "";
    const parameters = scanner.takeNext("(", true) ? parseParameters(scanner) : undefined;
    scanner.expect("{");
    return { type: "function", name, body: parseBlock(scanner, parameters) };
  }
  if (scanner.take(/param\s*\(/iy)) {
    parseParameters(scanner);
    return NOTHING;
  }
  if (scanner.take(/enum\s+[\w :]+\s*\{[^{}]*\}/iy)) return NOTHING;
  const control = scanner.take(CONTROL);
  if (control) return parseControl(scanner, control.toLowerCase());
  const keyword = scanner.take(/(?:exit|return|throw|break|continue)(?![\w.:\\/-])/iy)?.toLowerCase();
  if (!keyword) return parseChain(scanner);
  return {
    type: "jump",
    keyword,
    value: scanner.skip().isBefore(ENDS_COMMAND) ? undefined : parseChain(scanner),
  };
}

function enclosed(scanner: Scanner, opener: string, closer: string): Script {
  if (scanner.takeNext(opener, true)) return parseScript(scanner, closer);
  scanner.expect(opener);
  return [];
}

function parseIf(scanner: Scanner): Statement {
  const arms = [];
  do arms.push({ condition: enclosed(scanner, "(", ")"), body: enclosed(scanner, "{", "}") });
  while (scanner.takeNext(/elseif(?=\s*\()/iy, true));
  const otherwise = scanner.takeNext(/else(?=\s*\{)/iy, true) ? enclosed(scanner, "{", "}") : [];
  return { type: "if", arms: [...arms, { body: otherwise }] };
}

function parseControl(scanner: Scanner, keyword: string): Statement {
  const parts: Expression[] = [];
  const parseCondition = () => {
    if (scanner.takeNext("(", true)) parts.push({ type: "group", script: parseScript(scanner, ")") });
  };
  do {
    // The options of a `switch`, or the types that a `catch` is for.
    scanner.takeNext(/[^{(;\n]*/y);
    parseCondition();
    scanner.expect("{");
    if (!keyword.endsWith("switch")) parts.push(parseBlock(scanner));
    else {
      while (!scanner.skip(true).isAtEnd && !scanner.take("}")) {
        const part = scanner.take(";") ? undefined : parseArgument(scanner);
        if (part) parts.push(part);
      }
    }
  } while (scanner.takeNext(CONTROL_CONTINUED, true));
  if (keyword.endsWith("do") && scanner.takeNext(/while|until/iy, true)) parseCondition();
  return { type: "control", parts };
}

function parseChain(scanner: Scanner): Statement {
  const pipelines = [parsePipeline(scanner)];
  const operators: string[] = [];
  for (let operator = scanner.takeNext(/&&|\|\|/y); operator; operator = scanner.takeNext(/&&|\|\|/y)) {
    operators.push(operator);
    pipelines.push(parsePipeline(scanner.skip(true)));
  }
  return operators.length > 0 ? { type: "chain", pipelines, operators } : (pipelines[0] ?? NOTHING);
}

function parsePipeline(scanner: Scanner): Statement {
  const { at } = scanner;
  const stages: Stage[] = [];
  if (!scanner.peek(STARTS_EXPRESSION)) stages.push(parseCommand(scanner));
  else {
    const head = parseExpression(scanner);
    const operator = scanner.takeNext(/(?:[-+*/%]|\?\?)?=/y);
    if (operator) {
      const value = scanner.budget.nested(() => parseStatement(scanner.skip(true)));
      return { type: "assignment", target: head, operator, value };
    }
    const redirects: Redirect[] = [];
    while (parseRedirect(scanner.skip(), redirects));
    stages.push({ head, redirects, source: scanner.since(at) });
  }
  while (scanner.takeNext(/\|(?!\|)/y, true)) stages.push(parseCommand(scanner.skip(true)));
  return { type: "pipeline", stages, background: scanner.takeNext(/&(?!&)/y) !== undefined };
}

function parseCommand(scanner: Scanner): Stage {
  const { at } = scanner;
  const args: Argument[] = [];
  const redirects: Redirect[] = [];
  scanner.take(/&(?!&)|\.(?=[\s$({"'])/y);
  const isMissing = scanner.skip().isBefore(ENDS_COMMAND);
  const head = isMissing
    ? undefined
    : scanner.peek(/[$({]/y) && !scanner.peek(/\$[\w:]+[\\/]/y)
      ? parseOperand(scanner)
      : parseArgument(scanner);
  while (head && !scanner.isBefore(ENDS_COMMAND)) {
    scanner.skip();
    if (parseRedirect(scanner, redirects)) continue;
    // After `--%`, the rest of the line goes to the program as it is.
    const verbatim = scanner.take(/--% [^\n|]*/y)?.match(/"[^"]*"|\S+/g) ?? [];
    for (const word of verbatim.slice(1)) args.push({ value: { type: "text", text: word.replaceAll('"', "") } });
    if (verbatim.length > 0) continue;
    const parameter = scanner.take(/-[a-z_?]\w*(?::|(?=[\s;|(){}]|$))/iy);
    const value = !parameter || parameter.endsWith(":") ? parseArguments(scanner.skip()) : undefined;
    args.push({ ...(parameter && { parameter: parameter.replace(":", "") }), ...(value && { value }) });
  }
  return { head: head ?? { type: "text", text: "" }, ...(head && { args }), redirects, source: scanner.since(at) };
}

/** One argument, or several with commas between them. */
function parseArguments(scanner: Scanner): Expression | undefined {
  const items: Expression[] = [];
  do {
    const item = parseArgument(items.length > 0 ? scanner.skip(true) : scanner);
    if (item) items.push(item);
  } while (scanner.takeNext(","));
  return items.length > 1 ? { type: "list", items } : items[0];
}

function parseRedirect(scanner: Scanner, redirects: Redirect[]): boolean {
  if (scanner.take(/[1-6*]>&[12]/y)) return true;
  const operator = scanner.take(/[1-6*]?>>?/y);
  const target = operator && parseArgument(scanner.skip());
  if (operator && target) redirects.push({ operator, target });
  return operator !== undefined;
}
