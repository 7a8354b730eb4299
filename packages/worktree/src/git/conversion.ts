import { gitFields } from "./run.ts";

/** What may differ between a committed file and its checked-out form without anyone having changed it. */
export interface Conversions {
  mode: boolean;
  lineEndings(name: string): boolean;
}

export async function conversionsOf(root: string, names: string[]): Promise<Conversions> {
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
    lineEndings: (name) => convertsAll || converted.has(name),
  };
}
