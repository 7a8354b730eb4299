import type { FaultHandler } from "@reflexkit/hook-sdk";
import { hash } from "@reflexkit/rule-engine";
import { StoreError, stateFolder } from "@reflexkit/session-store";
import type { Project } from "./project.ts";
import { damagedFiles, openState, type Surroundings } from "./state.ts";
import { printable } from "./text.ts";

const MOST_PROBLEMS_SHOWN = 3;

/** What hooks say at these events reaches the user on every host. SessionStart's shows only in a terminal. */
const HEARD = ["UserPromptSubmit", "PreToolUse", "PreSkillShellCommand", "PostToolUse", "Stop"];

// In a process that lasts, this spares each later call a trip to the disk.
const toldHere = new Set<string>();

/** Gives the text for the user the first time that its key comes up in a session, and nothing after that. */
export async function tellOnce(
  surroundings: Surroundings,
  sessionId: string,
  key: string,
  text: string,
): Promise<string | undefined> {
  const id = `${sessionId} ${key}`;
  if (toldHere.has(id)) return undefined;
  toldHere.add(id);
  const claim = async () => openState(surroundings).session(sessionId).claim(`told ${key}`);
  // The state folder may be the very fault. With nowhere to remember, saying it again beats staying silent.
  const isFirst = await claim()
    .catch(() => leaveMark(surroundings, id))
    .catch(() => true);
  return isFirst ? printable(text) : undefined;
}

/** Remembers by an empty file, for which even a full disk has room. False if it was there already. */
async function leaveMark({ env, files }: Surroundings, id: string): Promise<boolean> {
  const path = `${env.TMPDIR || env.TEMP || "/tmp"}/reflex-told-${hash(id)}`;
  if (await files.stat(path)) return false;
  await files.write(path, "");
  return true;
}

/** What is wrong with the settings files, unless the user has heard just that in this session. */
export async function settingsNotice(project: Project, sessionId: string): Promise<string | undefined> {
  const { problems } = project;
  if (problems.length === 0) return undefined;
  const more = problems.length - MOST_PROBLEMS_SHOWN;
  const text = [
    ...problems.slice(0, MOST_PROBLEMS_SHOWN).map((problem) => `reflex: ${problem}`),
    more > 0 && `\`reflexkit check\` lists ${more} more.`,
    project.policy.problems.some(({ mayHideOptOut }) => mayHideOptOut) &&
      "The other rules stay in force. Nothing is sent to the reviewer until this is repaired.",
  ]
    .filter(Boolean)
    .join("\n");
  return tellOnce(project, sessionId, text, text);
}

export function stateNotice(surroundings: Surroundings, sessionId: string, error: StoreError) {
  const consequence = "Until then rules stay in force, but pauses, review, reflect and the log may not work.";
  return tellOnce(surroundings, sessionId, "state", `reflex: ${error.message} ${consequence}`);
}

/** Damaged state repairs itself, but what it contained is gone. */
export async function damageNotice(surroundings: Surroundings, sessionId: string): Promise<string | undefined> {
  if (damagedFiles.size === 0) return undefined;
  const text =
    `reflex: Saved state in ${stateFolder(surroundings.env)} was damaged, and open findings or log entries may be ` +
    "lost. Everything works again. `reflexkit review` reviews the uncommitted changes afresh.";
  return tellOnce(surroundings, sessionId, "damage", text);
}

/** The agent carries on after a fault of ours, and the user hears of each once. */
export const tellFaultOnce: FaultHandler = ({ message, error, input }, context) => {
  const sessionId = String(input.session_id);
  if (error instanceof StoreError) {
    // The next prompt runs into it too.
    return HEARD.includes(String(input.hook_event_name)) ? stateNotice(context, sessionId, error) : undefined;
  }
  return tellOnce(context, sessionId, message, `reflex: ${message} \`reflexkit doctor\` may show the cause.`);
};
