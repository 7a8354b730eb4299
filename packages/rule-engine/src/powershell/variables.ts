import { mapVariants } from "../effects/choices.ts";
import { derivedFrom, GAP, UNKNOWN } from "../effects/placeholders.ts";
import { basename, dirname } from "../paths/path.ts";
import type { Shell } from "../programs/shell.ts";

const CONSTANTS = new Map(Object.entries({ null: "", true: "True", false: "False" }));
const FOLDERS = new Map(
  Object.entries({
    APPDATA: "~/AppData/Roaming",
    LOCALAPPDATA: "~/AppData/Local",
    ONEDRIVE: "~/OneDrive",
    SYSTEMDRIVE: "C:",
    SYSTEMROOT: "C:/Windows",
    WINDIR: "C:/Windows",
    PROGRAMFILES: "C:/Program Files",
    PROGRAMDATA: "C:/ProgramData",
  }),
);

/** Names ignore letter case. The shell keeps them with their `$`, apart from those of the environment. */
const keyOf = (name: string) =>
  `$${name
    .toLowerCase()
    .replace(/^(?:script|global|local|private|using):/, "")
    .replace(/^psitem$/, "_")}`;

export function environmentVariable(written: string, shell: Shell): string {
  const name = written.toUpperCase();
  const folder = FOLDERS.get(name)?.replace("~", () => shell.recorder.workspace.home);
  return shell.get(name) ?? folder ?? shell.unknown(name);
}

export function getVariable(name: string, shell: Shell): string {
  if (/^env:/i.test(name)) return environmentVariable(name.slice(4), shell);
  const plain = keyOf(name).slice(1);
  if (plain === "home") return shell.recorder.workspace.home;
  if (plain === "pwd") return shell.cwd;
  const isAutomatic = /^(?:ps|pid$|profile$|matches$|myinvocation$|lastexitcode$|_$|args$)/.test(plain);
  return CONSTANTS.get(plain) ?? shell.get(keyOf(name)) ?? (isAutomatic ? UNKNOWN : shell.unknown(name));
}

/** Setting `$home` fails and the script carries on, so that variable is never looked up here. */
export function setVariable(name: string, value: string, shell: Shell): undefined {
  if (!/^env:/i.test(name)) return void shell.set(keyOf(name), value);
  shell.set(name.slice(4).toUpperCase(), value);
  shell.export(name.slice(4), value);
}

/** A file is represented by its path, from which some of its properties follow. */
export function propertyOf(value: string, name: string, { budget }: Shell): string {
  const ofEach = (part: (path: string) => string) =>
    mapVariants(value, budget, (items) => items.split(GAP).map(part).join(GAP));
  if (/^(?:fullname|path|pspath|providerpath|source)$/.test(name)) return value;
  if (name === "name") return ofEach(basename);
  if (/^(?:directory|directoryname|parent)$/.test(name))
    return ofEach((path) => (path.includes("/") ? dirname(path) : UNKNOWN));
  return /^(?:count|length|lines|linenumber|filename|keys)$/.test(name) ? UNKNOWN : derivedFrom(value);
}
