import { HARMLESS, SECRETS_FILES, type SecretsFile } from "./table.ts";

const BACKUP = /(?:\.(?:bak|backup|old|orig|save|swp|tmp|copy|\d+)|~| copy){1,4}$/;
const HOME = "(?:~|/root|(?:[a-z]:)?/(?:home|users)/[^/]+)";
const SYNTAX: Record<string, string> = { "**": ".*", "*": "[^/]*", "{": "(?:", ",": "|", "}": ")", ".": "\\." };

interface Patterns {
  /** For a file's name alone, which is all that most globs ask about. */
  names: RegExp;
  paths: RegExp;
}

let any: Patterns | undefined;
let rows: (Patterns & { row: SecretsFile; unless: RegExp })[] | undefined;

/** The row of the table that describes a path, or `undefined` for an ordinary file. Letter case is ignored. */
export function secretsFileAt(path: string): SecretsFile | undefined {
  const written = `/${path.toLowerCase()}`.replace(/[\\/]+(?:\.[\\/]+)*/g, "/").replace(/^\/(?=~\/|[a-z]:)/, "");
  const normal = written.replace(BACKUP, "");
  const name = normal.slice(normal.lastIndexOf("/") + 1).slice(-255);
  const matches = ({ names, paths }: Patterns) => names.test(name) || paths.test(normal);

  any ??= compile(SECRETS_FILES.flatMap(({ paths }) => paths));
  if (!matches(any)) return undefined;
  rows ??= SECRETS_FILES.map((row) => ({
    row,
    ...compile(row.paths),
    unless: whole([HARMLESS, ...(row.unless ?? [])]),
  }));
  return rows.find((patterns) => matches(patterns) && !patterns.unless.test(normal))?.row;
}

/** Whether the path names a file whose purpose is to contain secrets. Templates and public keys do not. */
export const isSecretsFile = (path: string): boolean => secretsFileAt(path) !== undefined;

const compile = (globs: readonly string[]): Patterns => ({
  names: whole(globs.filter((glob) => !glob.includes("/")).map(toPattern)),
  paths: whole(globs.filter((glob) => glob.includes("/")).map(toPattern)),
});

const toPattern = (glob: string): string =>
  glob
    .toLowerCase()
    .replace(/\*\*|[*{,}.]/g, (syntax) => SYNTAX[syntax] ?? syntax)
    .replace(/^~/, HOME);

const whole = (sources: string[]) => new RegExp(sources.length > 0 ? `^(?:${sources.join("|")})$` : "(?!)");
