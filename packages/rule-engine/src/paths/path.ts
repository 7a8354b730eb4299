// Paths have one form on every system: forward slashes, and `/`, `C:/` or `//server/share` as the root.

const DRIVE = /^[a-z]:(?:[\\/]|$)/i;
const WINDOWS = /^(?:[a-z]:(?:[\\/]|$)|\\\\)/i;
const ROOT = /^(?:[A-Z]:\/|\/\/[^/]+\/[^/]+\/?|\/)/;
const UNTIDY = /\/\/|(?:^|\/)\.\.?(?:\/|$)|.\/$/;

/** Removes `.`, `..` and spare slashes. A backslash separates names only in a Windows path. */
export function normalize(path: string): string {
  if (WINDOWS.test(path)) {
    const slashed = path.replace(/^\\\\[?.]\\(?=.:)/, "").replaceAll("\\", "/");
    return tidy(DRIVE.test(slashed) ? `${slashed.charAt(0).toUpperCase()}:/${slashed.slice(3)}` : slashed);
  }
  return tidy(path);
}

/** The path that `path` names when seen from the normalised folder `base`. */
export function resolve(base: string, path: string): string {
  return normalize(absolute(base, path));
}

/** Like `resolve`, but leaves `..` in place, since its meaning depends on symbolic links. */
export function absolute(base: string, path: string): string {
  if (!DRIVE.test(base) && !base.startsWith("//")) {
    if (path.startsWith("/")) return path.replace(/^\/+/, "/");
    return base === "/" ? `/${path}` : `${base}/${path}`;
  }
  // Git Bash spells `C:\Users` as `/c/Users`.
  const slashed = path
    .replaceAll("\\", "/")
    .replace(/^(?:\/\/[?.]\/(?=.:)|(?:\/cygdrive)?\/([a-z])(?:\/|$))/i, toDrive);
  return DRIVE.test(slashed) || slashed.startsWith("/") ? slashed : `${base}/${slashed}`;
}

/** The way from `folder` down to `path`: `""` when they are the same, `undefined` when `path` is elsewhere. */
export function relative(folder: string, path: string, caseSensitive: boolean): string | undefined {
  const head = path.slice(0, folder.length);
  if (head !== folder && (caseSensitive || head.toLowerCase() !== folder.toLowerCase())) return undefined;
  const rest = path.slice(folder.length);
  if (rest === "" || folder.endsWith("/")) return rest;
  return rest.startsWith("/") ? rest.slice(1) : undefined;
}

/** The folder above a normalised path. A root is its own folder. */
export function dirname(path: string): string {
  const root = ROOT.exec(path)?.[0] ?? "";
  const end = path.lastIndexOf("/");
  if (end >= root.length) return path.slice(0, end);
  return root.startsWith("//") ? root.replace(/\/$/, "") : root || path;
}

export function basename(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A normalised path and each folder above it, up to the root. */
export function ancestors(path: string): string[] {
  const found = [path];
  for (let here = path; dirname(here) !== here; here = dirname(here)) found.push(dirname(here));
  return found;
}

function toDrive(_: string, letter: string | undefined): string {
  return letter ? `${letter}:/` : "";
}

function tidy(path: string): string {
  if (!UNTIDY.test(path)) return path;
  const root = ROOT.exec(path)?.[0] ?? "";
  const names: string[] = [];
  for (const name of path.slice(root.length).split("/")) {
    if (name === ".." && (root || (names.length > 0 && names.at(-1) !== ".."))) names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  if (root.startsWith("//")) return [root.replace(/\/$/, ""), ...names].join("/");
  return root + names.join("/") || ".";
}
