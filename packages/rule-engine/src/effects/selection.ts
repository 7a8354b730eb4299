import type { PathEffect } from "./effect.ts";
import { ANY, DEEP, display, UNKNOWN } from "./placeholders.ts";
import { encodeWildcards, nameMatcher } from "./wildcards.ts";

/** A located pattern in the notation of an effect's `glob`. */
export function toGlob(pattern: string): string {
  return display(
    pattern
      .replace(/[\\*?[]/g, "\\$&")
      .replaceAll(DEEP, "**")
      .replaceAll(ANY + UNKNOWN, UNKNOWN),
  );
}

/** Whether an effect's pattern may select this file or folder. What is not known of the pattern matches any name. */
export function selects({ glob, filter = {} }: PathEffect, path: string, isFolder: boolean): boolean {
  if (glob === undefined || filter.type === (isFolder ? "file" : "dir")) return false;
  const names = path.split("/");
  const depth = names.length - glob.split("/").indexOf("**");
  if (depth > (filter.maxDepth ?? Infinity)) return false;
  return matches(glob, names) && !filter.except?.some((excepted) => matches(excepted, names));
}

function matches(glob: string, names: readonly string[]): boolean {
  // How many names the parts so far may have taken up. An unknown part may contain slashes.
  let counts = [0];
  for (const part of glob.split("/").flatMap((name) => (name.includes("…") ? ["**", name] : name))) {
    const [least = Infinity] = counts;
    const accepts = nameMatcher(encodeWildcards(part.replaceAll("…", "*")), true);
    counts =
      part === "**"
        ? Array.from({ length: names.length + 1 - least }, (_, more) => least + more)
        : counts.filter((count) => count < names.length && accepts(names[count] ?? "")).map((count) => count + 1);
  }
  return counts.includes(names.length);
}
