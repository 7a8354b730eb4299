import { matchAt } from "../span.ts";

const closing = String.raw`(?:\\{0,3}["'\x60]|\*\*)?(?:\]|\)(?!:\r?\n))?`;
const annotation = String.raw`[?!]?: ?&?(?:'static )?[A-Za-z][\w.[\]<>|?, ]{0,40}?(?= =)`;
const declaration = String.raw` string(?= =)|\[\d*\]| \{ get; (?:set; |init; )?\}`;
const signs = String.raw`[!=]==?|=>|:=|:-(?=\S)|<-|(?:\?\??|\|\|)?=|\?:(?= ["'])|:(?!:)(?:\*\*)?|\|\||\?\?|\.[eE]quals\(`;
const words = String.raw`(?<= )(?:or (?!\x60)|is |to )`;
const yamlProperty = String.raw`(?:(?<=: )(?:!!str|!!binary|&(?!mut|dyn|impl)[\w-]{1,40}) (?=[\w"']))?`;
const quote = String.raw`\\?["']`;
/** White space and line breaks, with the signs of a diff. */
const gap = String.raw`(?:\r?\n[+-]?|[ \t]){0,80}`;
const otherAttributes = String.raw`(?:(?:type|sensitive|description) +=.{1,120}\n[\s+-]{1,40}){0,3}`;
const valueKey = `(?:${quote})?(?:(?:android:|parameter)?value|default)(?:${quote})? {0,20}[:=] ?`;

const sticky = (source: string, flags = "") => new RegExp(source, `y${flags}`);

interface Link {
  name: string;
  /** Tests of the text between the start of the line and the name, and of the name. */
  before?: RegExp;
  of?: RegExp;
  /** What follows the name, up to the value. */
  text: RegExp;
  /** Set where much else is written in the same way, so that only a random value is a secret. */
  isWeak?: true;
}

const inElement = /<(?:[\w.]+:)?$/;
const XML: Link[] = [
  { name: "text on its own line", text: />\r?\n[+-]?[ \t]{0,80}(?=[^\s<]{6,200}\r?\n[+-]?[ \t]{0,80}<\/)/y },
  { name: "value attribute", text: / value=(?=")/y },
  { name: "element's text", text: /(?: [^<>\n]{0,100})?>(?:<!\[CDATA\[)?/y },
];

const pairName = /(?:name|key|variable)\\?["']?[ :=>]{1,3}\\?["']?[\w.:]*$/i;
const inString = /["'][\w.:/]*$/;
const nextArgument = sticky(`${quote},${gap}(?=[bru]?${quote})`);
const option = /^--(?!no-|ask-|with-).*\w$/;
/** With more arguments, the first says whose password it is. */
const firstLiteral = /[({](?=["'](?![^"'\n]*["'], ?(?:[^\s"']|["'][^"'\n]*["'],)))/y;

/** The ways in which a name is joined to its value. The first that matches decides. */
const LINKS: Link[] = [
  { name: "YAML value on the next line", text: /:\r?\n[+-]? {1,80}(?=(?=\S{0,200}\d)[^\s:"']{6,200}(?:\r?\n|$))/y },
  { name: "JSON object with a value", text: /\\?": ?\{[\s+-]{0,80}\\?"value\\?": ?/y },
  { name: "Android or property list entry", before: pairName, text: /["']>|<\/key>[\s+-]{0,80}<string>/y },
  {
    name: "name and value pair, as in Kubernetes, XML settings and Terraform",
    before: pairName,
    text: sticky(
      String.raw`(?:${quote})?(?:</\w+>| \w+="\w+">)?[,\s{+-]{1,80}${otherAttributes}(?:${valueKey}|<value>)`,
      "i",
    ),
  },
  {
    name: "named default of a call",
    before: inString,
    text: sticky(String.raw`${quote}(?:, ?[^,()\n]{1,60}){0,3}?, ?(?:default|fallback)(?:_?value)? ?[=:] ?`, "i"),
  },
  {
    name: "default of a lookup",
    before: inString,
    text: /["']\)\.(?:unwrap_or(?:_else)?|orElse|getOrElse|default)\((?:\|_\| )?(?=["'])/y,
  },
  {
    name: "second argument of a call that gets or sets a setting",
    before: /(?:env|get|fetch|define|default|config|setting|\b(?:set|put|add)|flags?\.)[\w.]*!?\(\\?["'][\w.:/]*$/i,
    text: nextArgument,
  },
  { name: "default filter of a template", text: /(?:["']\))? ?\| ?default[ (](?=["'])/y },
  { name: "default after a Ruby symbol", before: /\.fetch\(:$/, text: /, ?(?=["'])/y },
  { name: "default in a Ruby block", before: /\.fetch\(["']$/, text: /["']\) \{ ?(?=["'])/y },
  { name: "option in a list of arguments", of: option, text: sticky(`["'],${gap}(?=["'][^-])`) },
  { name: "option in a YAML list", of: option, text: /["']?\r?\n[+-]? {0,80}- (?!["']?-)/y },
  { name: "option in an XML list", of: option, text: sticky(String.raw`</\w+>${gap}<\w+>(?!-)`) },
  { name: "option on a command line", of: option, text: / +(?:\\\r?\n[+-]?[ \t]*)?(?![-=])/y },
  {
    name: "operator",
    text: sticky(
      String.raw`${closing}(?:${annotation}|${declaration})?[ \t]{0,40}(?:${signs}|${words})[ \t]{0,40}${yamlProperty}`,
    ),
  },
  { name: "directive", before: /\b(?:ENV|ARG|setenv|setx|set(?: -\w+)?|define) +(?:\S*[.:/])?$/, text: / +/y },
  { name: "Gradle signing setting", of: /^(?:store|key)Password$/, text: / (?=["'])/y },
  { name: "Clojure or Elixir constant", before: /(?:\(def |^[\s+-]*@)$/, text: / (?=["'])/y },
  { name: "setter", of: /^(?:set|with|With)[A-Z_]/, text: firstLiteral },
  {
    name: "builder method or C++ constructor",
    before: /(?:\.|::string )$/,
    of: /^(?!_*(?:get|make|create|generate|find|has|remove|delete|read|load|fetch))/i,
    text: firstLiteral,
  },
  {
    name: "next item of any call or list",
    text: sticky(String.raw`(?:${quote}\)?)?,${gap}(?=[bru]?${quote})`),
    isWeak: true,
  },
];

/** Places where a name is tested or chosen, and not given a value. */
const NOT_ASSIGNED: Link[] = [
  { name: "branch of a condition", before: /\? ?["']$/, text: /(?:)/y },
  { name: "type test", before: /typeof [\w.]*$/, text: /(?:)/y },
  { name: "case label", before: /case ["']$/, text: /(?:)/y },
  { name: "match arm", before: /\w::$/, text: / =>/y },
];

/** The text at `position` that joins the name before it to a value, in any of the usual languages. */
export function linkAt(text: string, position: number, name: string, before: string) {
  const firstOf = (links: Link[]) => {
    for (const row of links) {
      const link = matchAt(row.text, text, position)?.[0];
      if (link !== undefined && row.before?.test(before) !== false && row.of?.test(name) !== false) {
        return { link, isWeak: row.isWeak };
      }
    }
    return undefined;
  };
  const found = firstOf(inElement.test(before) ? XML : LINKS);
  return found && !firstOf(NOT_ASSIGNED) ? found : undefined;
}
