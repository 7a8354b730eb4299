import type { FaultHandler } from "@reflexkit/hook-sdk";
import { StoreError } from "@reflexkit/session-store";
import { openState, type Project, type Surroundings } from "./project.ts";
import { printable } from "./text.ts";

const MOST_PROBLEMS_SHOWN = 3;

// Inside Claude Code, this spares each later call a trip to the disk.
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
  const claim = async (root?: string) => openState(surroundings, root).session(sessionId).claim(`told ${key}`);
  // The state folder may be the very fault. With nowhere to remember, saying it again beats staying silent.
  const spare = `${surroundings.env.TMPDIR || "/tmp"}/reflexkit-${sessionId.replace(/[^\w-]/g, "")}`;
  const isFirst = await claim()
    .catch(() => claim(spare))
    .catch(() => true);
  return isFirst ? printable(text) : undefined;
}

/** What is wrong with the settings files, unless the user has heard just that in this session. */
export async function settingsNotice(project: Project, sessionId: string): Promise<string | undefined> {
  const { problems } = project.settings;
  if (problems.length === 0) return undefined;
  const more = problems.length - MOST_PROBLEMS_SHOWN;
  const text = [
    ...problems.slice(0, MOST_PROBLEMS_SHOWN).map((problem) => `reflex: ${problem}`),
    more > 0 && `\`reflexkit check\` lists ${more} more.`,
    project.policy.problems.some(({ mayHideOptOut }) => mayHideOptOut) &&
      "The other rules hold. Nothing is sent to Codex until this is repaired.",
  ]
    .filter(Boolean)
    .join("\n");
  return tellOnce(project, sessionId, text, text);
}

export function stateNotice(surroundings: Surroundings, sessionId: string, error: StoreError) {
  const consequence = "Until then rules still hold, but pauses, review, reflect and the log may not work.";
  return tellOnce(surroundings, sessionId, "state", `reflex: ${error.message} ${consequence}`);
}

/** Claude carries on after a fault of ours, and the user hears of each once. */
export const tellFaultOnce: FaultHandler = ({ message, error, input }, context) => {
  const sessionId = String(input.session_id);
  if (error instanceof StoreError) return stateNotice(context, sessionId, error);
  return tellOnce(context, sessionId, message, `reflex: ${message} \`reflexkit doctor\` may show the cause.`);
};
