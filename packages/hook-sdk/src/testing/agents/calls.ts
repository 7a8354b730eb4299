import type { OtherHost } from "../../build/hosts/manifest.ts";
import { adapters } from "../../hosts/index.ts";
import { toHostFields } from "../../hosts/tools.ts";
import type { Fields } from "../../values.ts";
import type { NativeCall } from "./wires.ts";

type Translate = (input: Fields) => NativeCall;

const patch: Translate = ({ command }) => ({ tool: "apply_patch", input: String(command) });
const marked = (mark: string, text: unknown) => String(text).replace(/\n$/, "").replace(/^/gm, mark);
const patchOf = (...lines: string[]) => patch({ command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });

/** Where a model makes a call otherwise than the adapter's table of tools, read backwards, would have it. */
const special: Record<OtherHost, Record<string, Translate>> = {
  codex: {
    Bash: ({ command, cwd, ...rest }) => ({ tool: "exec_command", input: { cmd: command, workdir: cwd, ...rest } }),
    Write: ({ file_path, content }) => patchOf(`*** Add File: ${file_path}`, marked("+", content)),
    Edit: ({ file_path, old_string, new_string }) =>
      patchOf(`*** Update File: ${file_path}`, "@@", marked("-", old_string), marked("+", new_string)),
    apply_patch: patch,
  },
  copilot: {
    Bash: (input) => ({ tool: "bash", input: { description: "Run it", ...input } }),
    Grep: ({ path, ...rest }) => ({ tool: "grep", input: { paths: path && [path], ...rest } }),
    Glob: ({ path, ...rest }) => ({ tool: "glob", input: { paths: path && [path], ...rest } }),
    apply_patch: patch,
  },
  gemini: {
    Edit: (input) => ({ tool: "replace", input: { instruction: "Change it", ...input } }),
    WebFetch: ({ url, prompt }) => ({ tool: "web_fetch", input: { prompt: `${prompt} ${url}` } }),
  },
  qwen: {},
  opencode: { WebFetch: ({ url }) => ({ tool: "webfetch", input: { url, format: "text" } }) },
};

/** Copilot CLI shows hooks other names than it shows the model. */
const modelNames: Fields = { Read: "view", Write: "create", Edit: "edit", WebFetch: "web_fetch" };

const mcpCall: Record<OtherHost, (server: string, tool: string) => Omit<NativeCall, "input">> = {
  codex: (server, tool) => ({ namespace: `mcp__${server.replaceAll("-", "_")}`, tool: tool.replaceAll("-", "_") }),
  copilot: (server, tool) => ({ tool: `${server}-${tool}` }),
  gemini: (server, tool) => ({ tool: `mcp_${server}_${tool}` }),
  qwen: (server, tool) => ({ tool: `mcp__${server}__${tool}` }),
  opencode: (server, tool) => ({ tool: `${server}_${tool}` }),
};

/** Translates a call in the common shape, where `cwd` gives a command its own folder. Any other name is the host's own. */
export function toNativeCall(host: OtherHost, tool: string, input: Fields): NativeCall {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  if (server && name) return { ...mcpCall[host](server, name), input };
  if (Object.hasOwn(special[host], tool)) return (special[host][tool] as Translate)(input);

  const [own, entry] = Object.entries(adapters[host].tools).find(([, { as }]) => as === tool) ?? [];
  if (!own || !entry) return { tool, input };
  const { cwd, ...fields } = input;
  return {
    tool: String(modelNames[own] ?? own),
    input: { ...toHostFields(entry, fields), ...(entry.folder && { [entry.folder]: cwd }) },
  };
}
