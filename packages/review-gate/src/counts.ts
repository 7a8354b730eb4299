import type { projectState } from "./state.ts";

export interface Counts {
  running: number;
  open: number;
}

export async function countsOf({ running, ledger }: ReturnType<typeof projectState>, now: number): Promise<Counts> {
  const [{ runs }, { findings }] = await Promise.all([running.get(), ledger.get()]);
  return {
    running: runs.filter(({ until }) => until > now).length,
    open: findings.filter(({ closed }) => !closed).length,
  };
}
