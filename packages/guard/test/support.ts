import { nodeFiles } from "@reflexkit/hook-sdk/node";
import { buildToolInput, createSandbox, simulate } from "@reflexkit/hook-sdk/testing";
import { onTestFinished } from "vitest";
import { createGuard, createOpener, readDecisions } from "../src/index.ts";

export const guard = createGuard({ node: () => import("../src/node.ts") });

export const rule = (name, fields) => ({ name, on: "bash", action: "reject", message: `Heed ${name}.`, ...fields });

/** A sandbox that goes when the test ends. `settings` is the project's settings file. */
export function createProject({ settings = undefined, files = {}, ...options } = {}) {
  const settingsFile = settings && { ".reflex/reflex.json": JSON.stringify(settings, null, 2) };
  const sandbox = createSandbox({ ...files, ...settingsFile }, options);
  onTestFinished(() => sandbox.remove());
  return sandbox;
}

export const hostFor = (sandbox) => ({ env: sandbox.env(), files: nodeFiles, projectDir: sandbox.cwd });

export const bashInput = (sandbox, command, fields = {}) =>
  buildToolInput("PreToolUse", "Bash", { command }, { cwd: sandbox.cwd, tool_use_id: crypto.randomUUID(), ...fields });

/** The command is only judged. Nothing runs it. */
export const judge = (sandbox, command, fields = {}, host = {}) =>
  simulate(guard, bashInput(sandbox, command, fields), { ...hostFor(sandbox), ...host });

/** What the guard has recorded. */
export async function stateOf(sandbox) {
  const project = await createOpener()(hostFor(sandbox));
  return { project, decisions: await readDecisions(project) };
}
