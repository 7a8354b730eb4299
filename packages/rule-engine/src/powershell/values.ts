// A value is a string, in which `GAP` separates the items of a list. What a command prints has one item to a line.
import { variants } from "../effects/choices.ts";
import { ANY, GAP, STAR } from "../effects/placeholders.ts";
import { encodeWildcards } from "../effects/wildcards.ts";
import type { Shell } from "../programs/shell.ts";

/** Every item that a value may have. */
export const itemsOf = (value: string, { budget }: Shell): string[] =>
  variants(value, budget).flatMap((variant) => (variant === "" ? [] : variant.split(GAP)));

export const printed = (value: string): string => value && `${value.replaceAll(GAP, "\n")}\n`;

export const captured = (output: string): string => output.replace(/\n$/, "").replaceAll("\n", GAP);

export const isWindows = ({ recorder }: Shell): boolean => !recorder.workspace.cwd.startsWith("/");

/** A path as Bash would be given it. What lies in the registry or in `Env:` is no file, and gives none. */
export function toPath(written: string, shell: Shell): string[] {
  const path = written
    .replace(/^(?:[\w.]+\\)?FileSystem::|^\\\\\?\\(?=.:)/i, "")
    .replaceAll("\\", "/")
    .replace(/^~(?=\/|$)/, () => shell.recorder.workspace.home);
  if (path === "" || /^\w{2,}:/.test(path)) return [];
  // Away from Windows, a drive can only be meant as WSL mounts it.
  if (!isWindows(shell))
    return [path.replace(/^([a-z]):(?:\/|$)/i, (_, drive: string) => `/mnt/${drive.toLowerCase()}/`)];
  return [path.replace(/^\/(?!\/)/, /^.:\//.exec(shell.cwd)?.[0] ?? "/").replace(/^.:$/, "$&/")];
}

/** On Windows, a name that begins with a dot is not hidden. */
export const withWildcards = (path: string, shell: Shell, seesHidden = false): string =>
  encodeWildcards(path, seesHidden || isWindows(shell) ? ANY : STAR, false);
