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

/** A queued prompt still runs after an interrupt, so its request stands. */
export const afterInterrupt = (turn: Turn): Turn => ({
  startedAt: turn.startedAt,
  request: turn.request === "queued" ? "made" : undefined,
});
