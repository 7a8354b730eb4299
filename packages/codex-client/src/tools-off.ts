import * as z from "zod/mini";
import { parseJson } from "./events.ts";
import { save } from "./folder.ts";
import { type Exit, type Launch, spawnProgram } from "./process.ts";
import { optional, type Switch, setting, toArgs } from "./switches.ts";

const CATALOG_TIMEOUT_MS = 10_000;
/** Keeps the argument within the 128 KiB that Linux allows. */
const MAX_SKILL_NAMES = 1000;

/**
 * MCP servers can only be turned off by name, and only Codex knows those of every config layer.
 * Listing contacts the enabled HTTP servers, so the `known` ones are already off for it. Only `relay` stays on.
 */
export async function serversOff(
  launch: Launch,
  settings: Switch[],
  known: string[],
  relay?: string,
): Promise<Switch | Exit> {
  const exit = await spawnProgram(launch, ["mcp", "list", "--json", ...toArgs([...settings, disable(known)])]);
  const { data } = z.array(z.object({ name: z.string() })).safeParse(parseJson(exit.stdout));
  return data
    ? disable(
        data.map(({ name }) => name),
        relay,
      )
    : exit;
}

/**
 * The tools that no setting turns off come from the model's catalog entry, and are most of a request.
 * So Codex is given its own catalog back without them, or nothing if that cannot be had.
 */
export async function modelToolsOff(launch: Launch): Promise<Switch[]> {
  const { stdout } = await spawnProgram(launch, ["debug", "models"], { timeout: CATALOG_TIMEOUT_MS });
  const { data } = z.looseObject({ models: z.array(z.looseObject({})) }).safeParse(parseJson(stdout));
  if (!data?.models.length) return [];
  const models = data.models.map((model) => ({ ...model, ...NO_TOOLS }));
  const file = await save(launch.folder, "models.json", JSON.stringify({ ...data, models }));
  return [optional(setting("model_catalog_json", file))];
}

/** A `$name` in the prompt, as any shell script has, would make Codex send the user's skill of that name along. */
export function skillsOff(prompt: string): Switch {
  const names = [...new Set(prompt.match(/(?<=\$)[a-z][\w:-]{0,63}/gi))].slice(0, MAX_SKILL_NAMES);
  const entries = names.map((name) => `{name="${name}",enabled=false}`);
  return optional({ name: "skills.config", args: ["-c", `skills.config=[${entries.join(",")}]`] });
}

const NO_TOOLS = {
  tool_mode: undefined,
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};

// One inline table, because a dotted key cannot spell a name that has a dot in it.
function disable(names: string[], relay?: string): Switch {
  const entries = [...names.map((name) => `${JSON.stringify(name)}={enabled=false}`), ...(relay ? [relay] : [])];
  return { name: "mcp_servers", args: ["-c", `mcp_servers={${entries.join(",")}}`] };
}
