import type { Fields } from "../values.ts";
import type { CallEvent } from "./engine.ts";

const pathFields = new Map([
  ["Read", "file_path"],
  ["Edit", "file_path"],
  ["Write", "file_path"],
  ["NotebookEdit", "notebook_path"],
]);

/** The arguments as a command hook gets them. As a call runs, a mod sees a path as the model wrote it. */
export function toolInputOf(event: CallEvent, cwd: string, home: string | undefined): Fields {
  const { tool, tool_use_id: _id, agentId: _agent, ...input } = event;
  const field = pathFields.get(tool) ?? "";
  const path = input[field];
  return typeof path === "string" ? { ...input, [field]: absolute(path.trim(), cwd, home) } : input;
}

/** Whether an argument differs from the one that was judged. One that only the host or its dialog sets does not count. */
export function wasRewritten(judged: Fields, final: Fields): boolean {
  // An added `path` moves a search.
  const names = Object.keys(final).filter((name) => name in judged || name === "path");
  return names.some((name) => spell(judged[name]) !== spell(final[name]));
}

/** The host turns "5" into 5 and "true" into true, which is no rewrite. */
const spell = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

function absolute(path: string, cwd: string, home = "~"): string {
  const expanded = path.replace(/^~(?=$|\/)/, () => home);
  const isWindows = !cwd.startsWith("/");
  const whole = (isWindows ? /^(?:[A-Za-z]:)?[\\/]/ : /^\//).test(expanded) ? expanded : `${cwd}/${expanded}`;
  const [root = "", ...names] = whole.split(isWindows ? /(?<!^)[\\/]/ : "/");
  const kept: string[] = [];
  for (const name of names) {
    if (name === "..") kept.pop();
    else if (name !== "" && name !== ".") kept.push(name);
  }
  const separator = isWindows ? "\\" : "/";
  return root + separator + kept.join(separator);
}
