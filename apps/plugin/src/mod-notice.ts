import type { Surroundings } from "@reflexkit/guard";

/** Tells once how to get `reflex-mod`. An install brings it along, but an update from a version without it does not. */
export async function modNotice({ env, files }: Surroundings): Promise<string | undefined> {
  const { CLAUDE_PLUGIN_DATA: data } = env;
  const mark = `${data}/mod-notice-shown`;
  if (!data || (await files.stat(mark))) return undefined;
  // A plugin that was loaded with --plugin-dir is not listed there.
  const listed = await files.read(data.replace(/data[\\/][^\\/]+$/, "installed_plugins.json")).catch(() => "");
  const marketplace = /"reflex@([\w.-]+)"/.exec(listed)?.[1];
  if (!marketplace || listed.includes(`"reflex-mod@${marketplace}"`)) return undefined;
  await files.write(mark, "");
  return (
    "reflex: Tool calls are still checked, but each check now starts Node. To make them fast again, and to get /reflex " +
    `and the status line back, run \`claude plugin install reflex-mod@${marketplace}\` and restart Claude Code.`
  );
}
