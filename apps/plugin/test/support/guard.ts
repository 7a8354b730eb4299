import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readDecisions, readRunMode } from "@reflexkit/guard";
import { nodeFiles } from "@reflexkit/hook-sdk/node";
import { openProject } from "@reflexkit/project";
import { dataFolder } from "./plugin.ts";

export const rule = (name, fields) => ({ name, on: "bash", action: "reject", message: `Heed ${name}.`, ...fields });
export const read = (file_path) => ({ tool: "Read", input: { file_path } });
export const agent = () => ({
  tool: "Agent",
  input: { description: "Help", prompt: "Help", run_in_background: false },
});

export const hostFor = (sandbox) => ({
  env: sandbox.env({ CLAUDE_PLUGIN_DATA: dataFolder(sandbox) }),
  files: nodeFiles,
  projectDir: sandbox.cwd,
});

/** What the guard has recorded. */
export async function stateOf(sandbox) {
  const project = await openProject(hostFor(sandbox));
  return { project, decisions: await readDecisions(project), path: await readRunMode(project) };
}

/** A PATH with the system's programs, but no Node. */
export function pathWithoutNode({ root }) {
  const folder = join(root, "bin");
  mkdirSync(folder);
  const programs = ["/bin", "/usr/bin"].flatMap((from) => readdirSync(from).map((name) => [name, join(from, name)]));
  for (const [name, path] of new Map(programs)) if (!name.startsWith("node")) symlinkSync(path, join(folder, name));
  return folder;
}
