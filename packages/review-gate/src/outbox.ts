import type { SessionContext } from "./context.ts";
import type { Notice } from "./results.ts";

/** A FAIL is left out once none of its findings is open, since it would send the agent after a fault that is gone. */
export async function undelivered(context: SessionContext): Promise<Notice[]> {
  const queued = [...(await context.outbox.read()).values()];
  const hasFail = queued.some(({ findings }) => findings.length > 0);
  const { open } = hasFail ? await (await import("./ledger/findings.ts")).reconcile(context) : { open: [] };
  return queued
    .filter(({ findings }) => findings.length === 0 || open.some(({ id }) => findings.includes(id)))
    .map(({ findings: _, ...notice }) => notice);
}

export const confirmDelivery = (context: SessionContext, ids: readonly string[]): Promise<string[]> =>
  context.outbox.update((queued) => ids.filter((id) => queued.delete(id)));
