import { addContext, replaceOutput, resultOf } from "@reflexkit/hook-sdk";
import { type KnownSecrets, maskOutput, placeholderFor, type Secret } from "@reflexkit/secrets/strict";
import { type Call, type FinishedCall, RUNS_PROGRAM } from "../call.ts";
import { tellOnce } from "../notices.ts";
import type { Run } from "../run.ts";
import { shortPath } from "../text.ts";
import { lastKnownSecrets, type MaskingRun, refreshSecrets } from "./known.ts";

/** The files in which hosts keep long output and the output of background commands, for the agent to read. */
export const SAVED_OUTPUT = /[/\\](?:tool-(?:results|outputs?)(?:[/\\]|$)|tasks[/\\][^/\\]+\.output$)/;

/** Letters next to digits, in a long word or after an equals sign, as in a secret that was made or fetched just now. */
const GENERATED = /[A-Za-z]\d\S{7}|\d[A-Za-z]\S{7}|=\S{6}/;

const MAX_NAMED = 10;

export const masksOutput = ({ project }: MaskingRun): boolean =>
  project.policy.rules.some(({ definition }) => definition.name === "secrets/masked-output");

/** In a process that lasts, looks for changed secrets while the call runs, so that its end need not wait for that. */
export function prepareMasking(run: Run, call: Call): void {
  if (run.context.inProcess && RUNS_PROGRAM.test(call.tool_name) && masksOutput(run)) {
    refreshSecrets(run, call).catch(() => {});
  }
}

/** The answers that keep secrets in a call's output from the agent. */
export async function maskResult(run: Run, call: FinishedCall) {
  const { text } = resultOf(call);
  if (!text || !masksOutput(run)) return [];
  // The call itself may have written a secrets file.
  const isFresh = run.context.inProcess && !GENERATED.test(text);
  const known = await (isFresh ? lastKnownSecrets : refreshSecrets)(run, call);
  await maskSavedOutput(run, call, known);
  const { secrets } = maskOutput(text, { known });
  if (secrets.length === 0) return [];

  const names = namesOf(secrets);
  const tell = async (line: string) => run.tell(await tellOnce(run.project, run.sessionId, line, line));
  if (!run.context.can.replaceOutput) {
    await tell(
      `reflex: A secret reached the conversation: ${names}. The host does not let a hook change this output, so it ` +
        "could not be masked. Consider replacing the secret. `reflexkit doctor` says what is masked here.",
    );
    return [addContext(`This output shows a secret (${names}). Do not repeat it, and do not write it to any file.`)];
  }
  await tell(`reflex: Masked ${names} in a tool's output.`);
  return [replaceOutput((part) => maskOutput(part, { known }).text), addContext(explain(run, secrets))];
}

/** Masks a text in which the host passes on output by itself, such as a monitor's event. */
export async function maskHostText(
  run: MaskingRun,
  text: string,
  cwd: string,
): Promise<{ text: string; names: string }> {
  if (!masksOutput(run)) return { text, names: "" };
  const masked = maskOutput(text, { known: await refreshSecrets(run, { cwd }) });
  return { text: masked.text, names: namesOf(masked.secrets) };
}

function namesOf(secrets: readonly Secret[]): string {
  const names = [...new Set(secrets.map((secret) => placeholderFor(secret).slice("[masked:".length, -1)))];
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** The host has saved the whole of a long output beside the transcript. Reading that file is masked in any case. */
async function maskSavedOutput({ project: { files } }: Run, call: FinishedCall, known: KnownSecrets): Promise<void> {
  const path: unknown = call.hook_event_name === "PostToolUse" && Object(call.tool_response).persistedOutputPath;
  // An MCP server writes its own response, and must not be able to name another file.
  if (typeof path !== "string" || call.tool_name.startsWith("mcp__") || !SAVED_OUTPUT.test(path)) return;
  const { text, secrets } = maskOutput(await files.read(path).catch(() => ""), { known });
  if (secrets.length > 0) await files.write(path, text).catch(() => {});
}

function explain({ project }: Run, secrets: readonly Secret[]): string {
  const uses = secrets.slice(0, MAX_NAMED).flatMap(({ name, source }) => {
    const variable = /^[A-Za-z_]\w*(?=$|\.(?:password|user|parameter|path|credentials)$)/.exec(name)?.[0];
    if (!source || !variable) return [];
    const place = source === "environment" ? "the environment" : shortPath(source, project.policy.workspace);
    return `${placeholderFor({ name })} is ${variable === name ? "" : "part of "}$${variable} from ${place}.`;
  });
  return [
    "Secrets in this output were replaced by placeholders. The real values are set, and unchanged.",
    ...uses,
    "Use a secret through its variable, after `set -a; source FILE` for one in an env file. Never write a placeholder to a file.",
  ].join("\n");
}
