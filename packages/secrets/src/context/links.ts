import { matchAt } from "../span.ts";

const closing = String.raw`(?:\\{0,3}["'\x60]|\*\*)?(?:\]|\)(?!:\r?\n))?`;
const type = String.raw`[?!]?: ?&?(?:'static )?[A-Za-z][\w.[\]<>|?, ]{0,40}?(?= =)| string(?= =)|\[\d*\]| \{ get; (?:set; |init; )?\}`;
const signs = String.raw`[!=]==?|=>|:=|:-(?=\S)|<-|(?:\?\??|\|\|)?=|:(?!:)(?:\*\*)?|\|\||\?\?|\.[eE]quals\(`;
const words = String.raw`(?<= )(?:or (?!\x60)|is |to )`;
const yamlProperty = String.raw`(?:(?<=: )(?:!!str|!!binary|&(?!mut|dyn|impl)[\w-]{1,40}) (?=[\w"']))?`;
const operator = new RegExp(
  String.raw`${closing}(?:${type})?[ \t]{0,40}(?:${signs}|${words})[ \t]{0,40}${yamlProperty}`,
  "y",
);

// `name: DB_PASSWORD` and then `value: …`, as Kubernetes, XML settings and Terraform write it.
const pairName = /(?:name|key|variable)\\?["']?[ :=>]{1,3}\\?["']?[\w.:]*$/i;
const pairValue =
  /["']>|<\/key>[\s+-]{0,80}<string>|\\?["']?(?:<\/\w+>| \w+="\w+">)?[,\s{+-]{1,80}(?:(?:type|sensitive|description) +=.{1,120}\n[\s+-]{1,40}){0,3}(?:\\?["']?(?:(?:android:|parameter)?value|default)\\?["']? {0,20}[:=] ?|<value>)/iy;
const nestedValue = /\\?": ?\{[\s+-]{0,80}\\?"value\\?": ?/y;
const foldedText = />\r?\n[+-]?[ \t]{0,80}(?=[^\s<]{6,200}\r?\n[+-]?[ \t]{0,80}<\/)/y;
const foldedValue = /:\r?\n[+-]? {1,80}(?=(?=\S{0,200}\d)[^\s:"']{6,200}(?:\r?\n|$))/y;
const element = /<(?:[\w.]+:)?$/;
const elementOpening = /(?: [^<>\n]{0,100})?>(?:<!\[CDATA\[)?/y;
const firstArgument = /(?:env|environ\.get|fetch|define|(?:set|put|add)\w*|getProperty|getOrDefault)\(\\?["'][\w.]*$/i;
const secondArgument = /\\?["'], ?(?:default=)?/y;
const option = /^--(?!no-|ask-|with-).*\w$/;
const optionValue = /["'], ?(?=["'][^-])| +(?![-=])/y;
const directive = /\b(?:ENV|ARG|setenv|setx|set(?: -\w+)?|define) +(?:\S*[.:/])?$/;
const gradleSetting = /^(?:store|key)Password$/;
const notAssigned = /(?:\? ?["']|typeof [\w.]*|case ["'])$/;

/** The text at `position` that joins the name before it to a value, in any of the usual languages. */
export function linkAt(text: string, position: number, name: string, before: string): string | undefined {
  const at = (pattern: RegExp) => matchAt(pattern, text, position)?.[0];
  if (notAssigned.test(before)) return undefined;
  if (element.test(before)) return at(foldedText) ?? at(/ value=(?=")/y) ?? at(elementOpening);
  const isSetter = /^(?:set|with|With)[A-Z_]/.test(name) || /(?:\.|::string )$/.test(before);
  return (
    at(foldedValue) ||
    at(nestedValue) ||
    (pairName.test(before) && at(pairValue)) ||
    (firstArgument.test(before) && at(secondArgument)) ||
    (option.test(name) && at(optionValue)) ||
    at(operator) ||
    (directive.test(before) && at(/ +/y)) ||
    ((gradleSetting.test(name) || /(?:\(def |^[\s+-]*@)$/.test(before)) && at(/ (?=["'])/y)) ||
    (isSetter ? at(/[({](?=["'])/y) : undefined)
  );
}
