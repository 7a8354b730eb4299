import type { SessionContext } from "./context.ts";
import type { Notice } from "./results.ts";

/** A FAIL is left out once none of its findings is open, since it would send the agent after a fault that is gone. */
export async function undelivered(context: SessionContext): Promise<Notice[]> {
  const queued = [...(await context.outbox.read()).values()].filter(({ handedOver }) => !handedOver);
  const hasFail = queued.some(({ findings }) => findings.length > 0);
  const { open } = hasFail ? await (await import("./ledger/findings.ts")).reconcile(context) : { open: [] };
  return queued
    .filter(({ findings }) => findings.length === 0 || open.some(({ id }) => findings.includes(id)))
    .map(({ findings: _, ...notice }) => notice);
}

export const confirmDelivery = (context: SessionContext, ids: readonly string[]): Promise<string[]> =>
  context.outbox.update((queued) => ids.filter((id) => !queued.get(id)?.handedOver && queued.delete(id)));

/** A FAIL is kept in mind, since a stop may come while the host still has it. */
export const handOver = (context: SessionContext, id: string): Promise<boolean> =>
  context.outbox.update((queued) => {
    const notice = queued.get(id);
    if (!notice || notice.handedOver) return false;
    if (notice.findings.length > 0) queued.set(id, { ...notice, handedOver: true });
    else queued.delete(id);
    return true;
  });

/** The FAILs that were handed over since the last call. */
export const takeHandedOver = (context: SessionContext): Promise<{ id: string; findings: string[] }[]> =>
  context.outbox.update((queued) =>
    [...queued.values()].filter(({ id, handedOver }) => handedOver && queued.delete(id)),
  );
