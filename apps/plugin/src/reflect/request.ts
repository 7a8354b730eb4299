/** Where a session stands with regard to reflection. */
export interface Turn {
  promptId?: string;
  startedAt: number;
  /** `queued` is a request typed while the turn was running. */
  request?: "made" | "queued";
}

export const NO_TURN: Turn = { startedAt: 0 };

/** A prompt queued mid-turn carries the running turn's id. Any other starts afresh, and drops a request left over. */
export function afterPrompt(turn: Turn, prompt: { id: string | undefined; asks: boolean; at: number }): Turn {
  const isQueued = prompt.id !== undefined && prompt.id === turn.promptId;
  if (isQueued) return prompt.asks ? { ...turn, request: "queued" } : turn;
  return { promptId: prompt.id, startedAt: prompt.at, request: prompt.asks ? "made" : undefined };
}

export function afterInterrupt(turn: Turn, promptId = turn.promptId): Turn {
  // The host does not wait for this event, so the next turn may have begun.
  if (promptId !== turn.promptId) return turn;
  // A queued prompt still runs after an interrupt, so its request stands.
  return { startedAt: turn.startedAt, request: turn.request === "queued" ? "made" : undefined };
}
