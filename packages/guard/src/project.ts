import type { Host } from "@reflexkit/hook-sdk";
import { createLoader, formatProblem, type LoaderOptions, type Policy, type Sections } from "@reflexkit/rule-engine";
import type { Store } from "@reflexkit/session-store";
import type { UndoSettings } from "./loss/settings.ts";
import { memoize } from "./memoize.ts";
import { openState, type Surroundings } from "./state.ts";
import { shortPath } from "./text.ts";

/** A hook's context is one, and so is what a command line can make up from its own folder. */
export type Place = Surroundings & Pick<Host, "projectDir"> & Partial<Pick<Host, "inProcess">>;

/** The rules in force now, and the place for state. */
export interface Project<Schemas extends Sections = Sections> extends Surroundings {
  policy: Policy<Schemas>;
  store: Store;
  /** What is wrong with the settings files, one sentence each, with its place and remedy. */
  problems: string[];
  undo?: UndoSettings | undefined;
}

interface OpenerOptions<Schemas extends Sections, Extra> {
  /** More options for rule-engine's loader. */
  loader?: (place: Place) => Partial<LoaderOptions<Schemas>>;
  /** Adds to the project, or replaces parts of it. It runs again only when a settings file has changed. */
  extend?: (project: Project<Schemas>) => Extra;
}

/** Makes a function that opens projects. In a process that lasts, it keeps their compiled rules from call to call. */
export function createOpener<Schemas extends Sections, Extra = object>({
  loader,
  extend,
}: OpenerOptions<Schemas, Extra> = {}) {
  const loaders = memoize<() => Promise<Policy<Schemas>>>();
  const extras = memoize<Extra & Pick<Project, "problems">>();
  return async (place: Place): Promise<Project<Schemas> & Extra> => {
    const { env, files, projectDir: folder } = place;
    const policy = await loaders(files, folder, () => createLoader({ files, folder, env, ...loader?.(place) }))();
    const opened = { env, files, policy, store: openState(place) };
    const extra = extras(policy, "", () => {
      const problems = policy.problems.map((problem) =>
        formatProblem({ ...problem, file: shortPath(problem.file, policy.workspace) }),
      );
      return { problems, ...(extend?.({ ...opened, problems }) as Extra) };
    });
    return { ...opened, ...extra };
  };
}
