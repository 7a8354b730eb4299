import type { Scope } from "@reflexkit/session-store";

/** One stored record. The functions that change it are pure, and run again after a conflict with another process. */
export interface Stored<T> {
  get(): Promise<T>;
  update(change: (current: T) => T): Promise<T>;
  /** Like `update`, for a change that also has a result. */
  transact<Result>(change: (current: T) => readonly [T, Result]): Promise<Result>;
}

/** A field that the stored record lacks has its initial value. `upgrade` converts what an earlier release stored. */
export function stored<T extends object>(
  scope: Scope,
  name: string,
  initial: T,
  upgrade = (record: T) => record,
): Stored<T> {
  const value = scope.value(`review-${name}`, { initial, schema: shapedLike(initial, { partial: true }) });
  const update = (change: (current: T) => T) => value.update((current) => change(upgrade({ ...initial, ...current })));
  return {
    get: async () => upgrade({ ...initial, ...(await value.get()) }),
    update,
    async transact<Result>(change: (current: T) => readonly [T, Result]) {
      let result!: Result;
      await update((current) => {
        const [next, outcome] = change(current);
        result = outcome;
        return next;
      });
      return result;
    },
  };
}

/** Accepts what has the sample's fields. A schema library would take longer to load than a turn's start may take. */
export const shapedLike =
  <T extends object>(sample: T, { partial = false } = {}) =>
  (data: unknown): data is T =>
    data instanceof Object &&
    Object.entries(sample).every(
      ([key, field]) => Reflect.get(data, key)?.constructor === field.constructor || (partial && !(key in data)),
    );
