import { setTimeout as sleep } from "node:timers/promises";
import { readTranscriptTail, type ToolEntry } from "@reflexkit/hook-sdk/transcript";
import type { Command } from "@reflexkit/review-gate";
import { isEditTool, textIn } from "./tools.ts";

/** The host writes its transcript about every 100 ms. */
const LAG_MS = 250;
const MAX_LAGS = 8;

/** At Stop, waits for the transcript to end with Claude's last message, which a busy host is slow to write. */
async function caughtUp(transcript: string): Promise<void> {
  for (let lags = 0; lags < MAX_LAGS; lags++) {
    await sleep(LAG_MS);
    const last = (await readTranscriptTail(transcript, { maxChars: 1 })).at(-1);
    if (!last || last.kind === "assistant") return;
  }
}

/** Far more than is sent, so that a secret which was read long ago is still known where it is repeated. */
export const conversationIn = (transcript: string) => readTranscriptTail(transcript, { maxChars: 4_000_000 });

/** The ids of the edits that succeeded since a time. */
export async function editsIn(transcript: string, since: number): Promise<string[]> {
  await caughtUp(transcript);
  const calls = (await callsIn(transcript, since)) ?? [];
  const edits = calls.filter(({ name, result, isError }) => isEditTool(name) && result !== undefined && !isError);
  return edits.map(({ id }) => id);
}

/** The calls since a time that can change files with no edit hook, or undefined when there is no transcript. */
export async function commandsIn(transcript: string, since: number): Promise<Command[] | undefined> {
  return (await callsIn(transcript, since))
    ?.filter(({ name }) => /^(?:Bash|Monitor|PowerShell|Agent|Workflow|mcp__.*)$/.test(name))
    .map(({ input, result, isError, timestamp }) => ({
      command: textIn(input, "command") ?? JSON.stringify(input),
      succeeded: result === undefined || input.run_in_background ? undefined : !isError,
      at: Date.parse(timestamp ?? ""),
    }));
}

/** When the user last wrote, for a turn whose start the hooks have no record of. */
export async function lastPromptIn(transcript: string): Promise<number | undefined> {
  const prompt = (await conversationIn(transcript)).findLast(({ kind }) => kind === "user");
  return Date.parse(prompt?.timestamp ?? "") || undefined;
}

async function callsIn(transcript: string, since: number): Promise<ToolEntry[] | undefined> {
  const entries = await readTranscriptTail(transcript, { maxChars: 1_000_000 });
  if (entries.length === 0) return undefined;
  return entries.filter(
    (entry): entry is ToolEntry => entry.kind === "tool" && Date.parse(entry.timestamp ?? "") >= since,
  );
}
