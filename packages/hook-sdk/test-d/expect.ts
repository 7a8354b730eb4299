/** Compiles only if the two types are the same. `any` equals nothing else. */
export declare function same<Actual, Expected>(
  ...mismatch: (<T>() => T extends Actual ? 1 : 2) extends <T>() => T extends Expected ? 1 : 2 ? [] : [Actual]
): void;

/** Compiles only if `Names` is empty. The error lists them. */
export type None<Names extends never> = Names;
