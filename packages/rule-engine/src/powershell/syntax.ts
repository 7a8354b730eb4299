export type Statement =
  | { readonly type: "pipeline"; readonly stages: readonly Stage[]; readonly background: boolean }
  | { readonly type: "chain"; readonly pipelines: readonly Statement[]; readonly operators: readonly string[] }
  | { readonly type: "assignment"; readonly target: Expression; readonly operator: string; readonly value: Statement }
  | { readonly type: "if"; readonly arms: readonly Arm[] }
  | { readonly type: "foreach"; readonly variable: string; readonly items: Script; readonly body: Script }
  | { readonly type: "function"; readonly name: string; readonly body: Block }
  | { readonly type: "jump"; readonly keyword: string; readonly value: Statement | undefined }
  /** `while`, `try`, `switch` and the like, as their conditions and bodies in order. */
  | { readonly type: "control"; readonly parts: readonly Expression[] };

export type Script = readonly Statement[];

/** The arm of an `else` has no condition. */
interface Arm {
  readonly condition?: Script;
  readonly body: Script;
}

/** One stage of a pipeline: a command with its arguments, or an expression. */
export interface Stage {
  readonly head: Expression;
  /** Absent when `head` is an expression and not the name of a command. */
  readonly args?: readonly Argument[];
  readonly redirects: readonly Redirect[];
  readonly source: string;
}

export interface Argument {
  /** The name in `-Name` or `-Name:value`, with its dash. */
  readonly parameter?: string;
  readonly value?: Expression;
}

export interface Redirect {
  /** Such as `>`, `2>>` and `*>`. */
  readonly operator: string;
  readonly target: Expression;
}

export type Expression =
  | Block
  | { readonly type: "text"; readonly text: string }
  /** A word without quotes is `bare`. */
  | { readonly type: "string"; readonly parts: readonly Expression[]; readonly bare: boolean }
  | { readonly type: "variable"; readonly name: string; readonly splat?: true }
  | { readonly type: "group"; readonly script: Script }
  | { readonly type: "list"; readonly items: readonly Expression[] }
  | { readonly type: "table"; readonly entries: readonly (readonly [key: Expression, value: Statement])[] }
  | { readonly type: "class"; readonly name: string }
  /** An operator, a cast, an index, a property or a method, applied to what comes before it. */
  | { readonly type: "steps"; readonly first: Expression; readonly steps: readonly Step[] };

export interface Step {
  /** A property or a method is `.` and its name. All are in lower case. */
  readonly operator: string;
  /** Absent for a property. */
  readonly operands?: readonly Expression[];
}

export interface Block {
  readonly type: "block";
  readonly parameters: readonly Parameter[];
  readonly script: Script;
  readonly source: string;
}

export interface Parameter {
  readonly name: string;
  readonly isSwitch: boolean;
  readonly fallback: Expression | undefined;
}
