import { ABSENT } from "../content/content.ts";
import { gitFields } from "../git/run.ts";
import { within } from "../paths.ts";
import type { Change } from "./change.ts";

/** Where git converts line endings or does not record modes, a file on disk differs from its commit all along. */
export async function withoutConversions(root: string, changes: Change[]): Promise<Change[]> {
  const differs = ({ before, after }: Change) =>
    before.format?.mode !== after.format?.mode || before.format?.lineEndings !== after.format?.lineEndings;
  const nameOf = ({ path }: Change) => within(root, path) ?? path;
  const names = changes.filter((change) => change.committed && differs(change)).map(nameOf);
  if (names.length === 0) return changes;
  const converts = await conversionsOf(root, names);
  return changes.map((change) => {
    const { before, after, committed } = change;
    const format = { ...before.format };
    if (converts.mode) format.mode = after.format?.mode;
    // If the text is as committed, then its line endings are what made git list the file.
    if (converts.lineEndings(nameOf(change)) && after.version !== committed)
      format.lineEndings = after.format?.lineEndings;
    return committed && after.version !== ABSENT.version ? { ...change, before: { ...before, format } } : change;
  });
}

async function conversionsOf(root: string, names: string[]) {
  const input = names.map((name) => `${name}\0`).join("");
  const [config, attributes] = await Promise.all([
    gitFields(root, ["config", "-z", "--type=bool-or-str", "--get-regexp", "^core\\.(filemode|symlinks|autocrlf)$"]),
    gitFields(root, ["check-attr", "-z", "--stdin", "text", "eol"], { input }),
  ]);
  const settings = new Map(config.map((entry) => entry.split("\n") as [string, string]));
  const convertsAll = (settings.get("core.autocrlf") ?? "false") !== "false";
  const converted = new Set(
    attributes.filter((_, index) => index % 3 === 0 && !/^un(?:set|specified)$/.test(attributes[index + 2] ?? "")),
  );
  return {
    mode: settings.get("core.filemode") === "false" || settings.get("core.symlinks") === "false",
    lineEndings: (name: string) => convertsAll || converted.has(name),
  };
}
