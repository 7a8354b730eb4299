import { isRandom } from "../values.ts";

export interface Setting {
  name: string;
  value: string;
}

const QUOTED = String.raw`"((?:\\[\s\S]|[^"\\])*)"|'([^']*)'|\x60([^\x60]*)\x60`;
/** `NAME=value` or `name: value`, as env files, YAML, TOML, INI and properties write it. Quotes may span lines. */
const ASSIGNMENT = new RegExp(
  String.raw`^[ \t]*(#[# \t]*)?(?:export[ \t]+|- )?["']?([\w./:@-]{1,200}?)["']?[ \t]*(?:=|:(?=\s))[ \t]*(?:(?:${QUOTED})(?=[ \t,;]*(?:#|$))|(.*))`,
  "gm",
);
const PEM = /-----BEGIN [^\n-]+-----[\s\S]*?(?:-----END [^\n-]+-----|$)/g;

/** Other syntaxes, each with a group for the name and one for the value. */
const PAIRS = {
  xmlElement: /<([\w.-]+)>\s*([^<>\s][^<>]*)<\//g,
  xmlAttributes: /(?:key|name)="([^"\n]+)"\s+value="([^"\n]*)"/g,
  phpConstant: /define\(\s*['"](\w+)['"]\s*,\s*['"](.*?)['"]\s*\)/g,
  yamlBlock: /([\w.-]{1,100}): [|>][+-]?\n +(\S+)$/gm,
  netrc: /(?:^|\s)(password)[ \t]+([^\s=:]\S*)/g,
};

/** The variables that an env file sets, in order. Lines that are commented out do not count. */
export const parseEnvFile = (text: string): Setting[] =>
  // The last line of a value in base64 that is pasted without quotes would read as a name and an equals sign.
  assignmentsIn(clean(text).replace(PEM, "key"), false).filter(
    ({ name }) => /^[A-Za-z_][\w.-]*$/.test(name) && (name.includes("_") || !isRandom(name)),
  );

/** Every named value of a file, whatever its format. Values that are commented out count: they may still be valid. */
export function parseSettings(path: string, written: string): Setting[] {
  const text = clean(written);
  const json = parseJson(text);
  if (json) return json;
  const file = path.slice(path.search(/[^/\\]*$/));
  const lines = text.trim().split("\n");
  if (/\.csv$/i.test(file)) return parseTable(lines);
  if (/pgpass/i.test(file)) return lines.map((line) => password(line.split(":").slice(4).join(":")));
  if (/^[\w+/.~-]+={0,2}$|^[^\s=:<]+$/.test(text.trim())) return [{ name: `${file}.secret`, value: text.trim() }];
  const pairs = Object.values(PAIRS).flatMap((syntax) =>
    Array.from(text.matchAll(syntax), ([, name = "", value = ""]) => ({ name, value: value.trim() })),
  );
  const urls = lines.filter((line) => /^\w+:\/\//.test(line)).map((value) => ({ name: file, value }));
  return [...assignmentsIn(text, true), ...pairs, ...urls].map(withOwnName);
}

/** The texts of a JSON object, each under its key. */
export function parseJson(text: string): Setting[] | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  const settings: Setting[] = [];
  try {
    JSON.parse(text, function (this: Record<string, unknown>, key, value: unknown) {
      // The parser goes from the inside out, so a list or a `{ "value": … }` learns its name only now.
      const inner = Array.isArray(value) ? value : [Object(value).value ?? value];
      const name = key === "value" ? (this.name ?? this.key) : key;
      for (const item of inner)
        if (typeof name === "string" && typeof item === "string") settings.push({ name, value: item });
      return value;
    });
  } catch {
    return undefined;
  }
  return settings.filter(({ name }) => !/^\d+$/.test(name));
}

const clean = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

const password = (value: string): Setting => ({ name: "password", value });

function assignmentsIn(text: string, withComments: boolean): Setting[] {
  return Array.from(text.matchAll(ASSIGNMENT))
    .filter(([, comment]) => withComments || !comment)
    .map(([, , name = "", double, single, backticks, bare = ""]) => ({
      name,
      value: double?.replace(/\\(["\\$])/g, "$1") ?? single ?? backticks ?? bare.replace(/(?:^|\s)#.*/, "").trim(),
    }));
}

/** `value: …` takes its name from the `name: …` before it. */
function withOwnName(setting: Setting, index: number, all: Setting[]): Setting {
  const before = all[index - 1];
  return setting.name === "value" && before ? { ...setting, name: before.value || before.name } : setting;
}

function parseTable([heading = "", ...rows]: string[]): Setting[] {
  const cellsOf = (row: string) =>
    Array.from(row.matchAll(/(?:^|,)(?:"((?:""|[^"])*)"|([^,]*))/g), ([, quoted, bare = ""]) =>
      (quoted?.replaceAll('""', '"') ?? bare).trim(),
    );
  const names = cellsOf(heading);
  return rows.flatMap((row) => cellsOf(row).map((value, column) => ({ name: names[column] ?? "", value })));
}
