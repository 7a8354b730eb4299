import { noted, QUOTED } from "../effects/placeholders.ts";

/** Heredocs, strings, escapes and comments. Their ends are optional, so that no search starts over. */
const NOT_CODE =
  /(?<!<)<<-?[ \t]*['"]?(\w+)['"]?[\s\S]*?(?:\n\t*\1(?=\n|$)|$)|'[^']*'?|"(?:\\[\s\S]|[^"\\])*"?|\\[\s\S]|(?<!\S)#.*/g;
const SET_ASIDE = new RegExp(noted(QUOTED, "(\\d+)"), "g");

/** The syntax that only zsh has, each with Bash that has the same effects. */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [/(?<=\s)=\(/g, "<("],
  [/&\|/g, "&"],
  // A pattern's alternatives, then the qualifiers at its end.
  [/(?<=[\w*/.]|\w )(?<!\bin )(\([\w.*-]+(?:\|[\w.*-]+)+\))/g, "@$1"],
  [/(?<=[\w*?\]/)])\([^\s()|]+\)(?=[\s;&|)]|$)/g, ""],
  [/\bforeach (\w+) \(([^()\n]*)\)/g, "for $1 in $2; do"],
  [/(?<=[;\n][ \t]{0,40})end(?=[\s;]|$)/g, "done"],
  [/\bfor ((?:\w+ ){1,9})\(([^()\n]*)\);?/g, "for $1in $2;"],
  [/\brepeat \S+[ ;]+(?=do\b|\{)/g, "for _ in 1; "],
  // A loop of one command needs no `do`.
  [
    /\bfor ((?:\w+ ){1,9}in [^;\n]{0,999}(?=;)|\(\([^\n()]{0,999}\)\))[; ] *(?!\s|do\b|\{)([^;\n]+)/g,
    "for $1; do $2; done",
  ],
  [/\bfor (\w+) (?!in )(\w+)(?: \w+){0,9}? (in [^;\n]{0,999}[;\n]\s*(?:do\b|\{))/g, "for $1 $3 $2=$$$1;"],
  [/(?<![\w)] ?)(?:function )?\(\) *(?=\{)/g, ""],
  [/\} always \{/g, "}; {"],
  [/(?<=[^\s;&{]) \}(?=[\s;&|)]|$)/g, "; }"],
];

/** Rewrites a script that is not valid Bash, in case it is meant for zsh. */
export function fromZsh(script: string): string {
  const quoted: string[] = [];
  const code = script.replace(NOT_CODE, (text) => noted(QUOTED, quoted.push(text) - 1));
  return REWRITES.reduce((text, [syntax, bash]) => text.replace(syntax, bash), code).replace(
    SET_ASIDE,
    (_, index) => quoted[index] ?? "",
  );
}
