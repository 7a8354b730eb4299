import { expandBraces, longestLiteral, translate } from "./glob.ts";
import { Regex } from "./regex.ts";
import type { Budget } from "./run.ts";
import { PatternError } from "./tree.ts";

/** The ways to write one path. */
export interface Spellings {
  /** From the project's root when it lies inside, else absolute. */
  readonly short: string;
  /** Absolute, and from each named folder that contains it: `./src/a.ts`, `~/app/src/a.ts`. */
  readonly anchored: readonly string[];
  readonly ignoreCase: boolean;
}

/** The globs, free of braces, that one written glob stands for. Throws a `PatternError`. */
export function pathGlobs(written: string): PathGlob[] {
  if (written.startsWith("!")) {
    throw new PatternError('A glob cannot be negated with "!".', 'Put the exception under "unless".');
  }
  const slashed = /^[a-z]:\\|\w\\[\w*]/i.test(written) ? written.replaceAll("\\", "/") : written;
  return expandBraces(slashed.replace(/^\$\{(\w+)\}/, "$$$1")).flatMap((glob) => {
    if (glob.startsWith("/")) return [new PathGlob(glob), new PathGlob(`.${glob}`)];
    if (/^(?:\*\*\/|(?:\.\.?|~|\$[A-Z_]+|[a-zA-Z]:)(?:\/|$))/.test(glob)) {
      return new PathGlob(glob.replace(/^\$HOME\b/, "~").replace(/^[a-z]:/, (drive) => drive.toUpperCase()));
    }
    return new PathGlob(/\/./.test(glob) ? `./${glob}` : `**/${glob}`);
  });
}

/** Whether a path that starts so may lie in the folder. */
export const mayLeadThrough = (start: string, folder: string): boolean =>
  start.length > folder.length ? start.startsWith(folder) : folder.startsWith(start);

/** A glob read as in `.gitignore`: one that matches a folder matches all that is in it. */
export class PathGlob {
  /** A text that every matching path contains. */
  readonly literal: string;
  /** In upper case, the text before its first wildcard. */
  readonly start: string;
  readonly floats: boolean;
  private readonly glob: string;
  private regexes: Map<string, Regex> | undefined;

  constructor(glob: string) {
    this.glob = glob.replace(/(?:\/\*\*)?\/?$/, "");
    this.floats = glob.startsWith("**/");
    this.literal = longestLiteral(this.glob);
    this.start = this.glob.replace(/[*?[\\].*/s, "").toUpperCase();
  }

  matches({ short, anchored, ignoreCase }: Spellings, budget: Budget): boolean {
    return (this.floats ? [short] : anchored).some(
      (path) =>
        (ignoreCase ? path.toUpperCase().includes(this.literal.toUpperCase()) : path.includes(this.literal)) &&
        this.regex(Infinity, ignoreCase).matchWhole(`${path}/`, budget),
    );
  }

  /** Whether the glob leads through this folder, as `docs/*.md` does through `docs`. */
  leadsThrough({ anchored, ignoreCase }: Spellings, budget: Budget): boolean {
    if (this.floats) return false;
    return anchored.some((folder) => {
      if (!mayLeadThrough(this.start, folder.toUpperCase())) return false;
      const depth = folder.split("/").length;
      const fixedNames = this.glob.split("**", 1)[0]?.split("/").length ?? 0;
      return depth < fixedNames && this.regex(depth, ignoreCase).matchWhole(`${folder}/`, budget);
    });
  }

  private regex(depth: number, ignoreCase: boolean): Regex {
    const key = `${depth} ${ignoreCase}`;
    this.regexes ??= new Map();
    let regex = this.regexes.get(key);
    if (!regex) {
      const names = this.glob.split("/").slice(0, depth);
      const source = names.map((name) => (name === "**" ? "(?:.*/)?" : `${translate(name, "[^/]")}/`)).join("");
      regex = new Regex(`${ignoreCase ? "(?i)" : ""}${source}.*`);
      this.regexes.set(key, regex);
    }
    return regex;
  }
}
