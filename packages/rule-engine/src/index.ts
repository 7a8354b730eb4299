export type {
  Certainty,
  Change,
  Effect,
  FetchEffect,
  GitDiscard,
  PathEffect,
  RunEffect,
  ToolEffect,
  ToolMapping,
} from "./effects/effect.ts";
export { selects } from "./effects/selection.ts";
export { type FileStat, type Files, memoryFiles } from "./files.ts";
export { type Attempt, attemptsIn, outcomeOf } from "./policy/attempts.ts";
export { folderCache, type SettingsCache } from "./policy/cache.ts";
export {
  type Call,
  type Decision,
  decide,
  decideTurn,
  type Match,
  type Ruling,
  type TurnEvent,
  workspaceAt,
} from "./policy/decide.ts";
export { suggestException } from "./policy/exception.ts";
export { createLoader, type GivenSettings, type LoaderOptions } from "./policy/loader.ts";
export type { Policy, Source } from "./policy/policy.ts";
export { isReadRejected } from "./policy/read-rejected.ts";
export type { AttemptOutcome, Facts, LastAttempt, Versions } from "./rules/facts.ts";
export { assumedLoss, discardsOf, isTemporary, type LossKind, mayLose, movedInto } from "./rules/loss.ts";
export type {
  Action,
  Conditions,
  Example,
  Pack,
  Requirement,
  Rule,
  RuleDefinition,
  RuleSource,
  Scope,
} from "./rules/rule.ts";
export { consequenceOf, formatProblem, type Problem } from "./settings/problem.ts";
export type { Sections } from "./settings/settings.ts";
export { escapeRegex, hash } from "./text.ts";
export { type Environment, PROJECT_FILE, readBranch, type Workspace } from "./workspace/workspace.ts";
