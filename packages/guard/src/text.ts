/** Shows control and direction characters as escapes, so that recorded text cannot drive a terminal. */
export const printable = (text: string): string =>
  text.replace(
    /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export function oneLine(text: string, maxLength = 200): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).replace(/\p{Surrogate}$/u, "")}…` : line;
}

/** A path as the user would type it. */
export function shortPath(path: string, { folder, home }: { folder: string; home: string }): string {
  if (path.startsWith(`${folder}/`)) return path.slice(folder.length + 1);
  return `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

export const number = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (amount: number, noun: string): string => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
