import type { Fields } from "./values.ts";

/** What a handler means, as plain data. Each adapter encodes it for its host. */
export type Answer<Patch = Fields, Specific = Fields> =
  | Says<"deny">
  | Says<"ask">
  | Says<"keepGoing">
  | Says<"addContext">
  | Says<"tellUser">
  | Says<"notify">
  | Says<"halt">
  | { kind: "defer" }
  | { kind: "allow"; permissions?: Fields[] }
  | { kind: "rewriteInput"; patch: Patch }
  | { kind: "replaceOutput"; change: string | ((text: string) => string) }
  | { kind: "setFields"; fields: Specific }
  | { kind: "rawOutput"; fields: Fields };

export type AnswerKind = Answer["kind"];

export interface Says<Kind> {
  kind: Kind;
  text: string;
}

/** Refuses the call, prompt or change. Say what to do instead: for a tool call, Claude reads the reason. */
export const deny = (reason: string): Says<"deny"> => ({ kind: "deny", text: reason });

/** Has the user confirm. Where nobody can, as under `claude -p`, the call is refused with this reason. */
export const ask = (reason: string): Says<"ask"> => ({ kind: "ask", text: reason });

/**
 * Approves the call, which **skips the user's permission prompt**. To raise no objection, return nothing.
 * At PermissionRequest, `permissions` takes entries of `permission_suggestions` to apply.
 */
export const allow = (options: { permissions?: Fields[] } = {}): Extract<Answer, { kind: "allow" }> => ({
  kind: "allow",
  ...options,
});

/** Ends a headless run before the call, which the caller can then decide and resume. */
export const defer = (): { kind: "defer" } => ({ kind: "defer" });

/** Gives Claude something to read. At PreCompact the reader is the summariser. */
export const addContext = (text: string): Says<"addContext"> => ({ kind: "addContext", text });

/** Shows a line to the user. Claude does not see it. */
export const tellUser = (text: string): Says<"tellUser"> => ({ kind: "tellUser", text });

/** Raises a desktop notification through the user's terminal, and rings its bell. */
export const notify = (text: string): Says<"notify"> => ({ kind: "notify", text });

/** Has Claude carry on instead of stopping, and says with what. From a `wake` handler, it wakes Claude. */
export const keepGoing = (instruction: string): Says<"keepGoing"> => ({ kind: "keepGoing", text: instruction });

/** Ends Claude's turn, and shows the user why. Claude reads the reason in its next turn. */
export const halt = (reason: string): Says<"halt"> => ({ kind: "halt", text: reason });

/** Changes these fields of the tool's input and keeps the others. A field set to `undefined` is removed. */
export const rewriteInput = <Patch extends object>(patch: Patch): { kind: "rewriteInput"; patch: Patch } => ({
  kind: "rewriteInput",
  patch,
});

/**
 * Replaces what the model reads of a finished call. A function is applied to each text in the output, such as a
 * command's stdout and its stderr, and keeps the rest. `can.replaceOutput` says whether the host allows it.
 */
export const replaceOutput = (
  change: string | ((text: string) => string),
): Extract<Answer, { kind: "replaceOutput" }> => ({
  kind: "replaceOutput",
  change,
});

/** Sets outputs that are particular to the event, such as `sessionTitle` or `updatedToolOutput`. */
export const setFields = <Specific extends object>(fields: Specific): { kind: "setFields"; fields: Specific } => ({
  kind: "setFields",
  fields,
});

/** Adds top-level fields to the JSON as they are, for a newer host or for debugging. It never overrides an answer. */
export const rawOutput = (fields: Fields): { kind: "rawOutput"; fields: Fields } => ({ kind: "rawOutput", fields });
